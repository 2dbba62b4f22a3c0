//! Turns results into bytes. Every format is a function of one `Grading`.
