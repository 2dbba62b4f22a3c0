//! `judge init` embeds these folders, and a new file in one must rebuild it.

fn main() {
    for folder in ["problems", "submissions"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
