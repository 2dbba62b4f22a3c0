//! Notices what changes, records attempts, and keeps a contest's reports up to date.
//!
//! What is in the folders is the truth. They are scanned again and again, and an event of the
//! kernel only makes a scan come sooner.

mod attempt;
mod contestant;
mod copy;
mod follow;
mod jury;
mod live;
mod message;
mod publish;
mod queue;
mod record;
mod results;
mod scan;
mod scanner;
mod settling;
mod worker;

pub use follow::Follower;
pub use live::{Watch, run};
pub use message::Notice;
pub use publish::Outputs;
pub use scan::Scan;
pub use scanner::Scanner;
