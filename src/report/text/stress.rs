//! A failing input, for a terminal.
