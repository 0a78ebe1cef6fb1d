//! `judge init` carries the bundled challenges and entries within the binary.

fn main() {
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=solutions");
}
