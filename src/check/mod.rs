//! Decides whether an output or an input is right. It knows nothing of how an output was made.

mod answer;
mod broken;
mod checker;
pub mod compare;
mod echoes;
mod effects;
mod prompts;
mod protocol;
mod validator;

pub use answer::{NOT_UTF8, PROMPT_OR_ANSWER};
pub use broken::BrokenCheck;
pub use checker::{BuiltChecker, CheckContext, OUTPUT_FILE, check_output};
pub use effects::{check_exit_code, check_side_effects};
pub use protocol::{CheckerResult, NEXT_PASS};
pub use validator::{BuiltValidator, Validity};
