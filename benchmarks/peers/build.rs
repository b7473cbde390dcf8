//! Links LIBXSMM 1.x where it is installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(libxsmm)");
    // The second library stands in for the BLAS that LIBXSMM's fallback refers to.
    let found = pkg_config::Config::new().range_version("1.17".."2").probe("libxsmm");
    if let (Ok(library), Ok(_)) = (found, pkg_config::probe_library("libxsmmnoblas")) {
        println!("cargo::rustc-cfg=libxsmm");
        println!("cargo::rustc-env=LIBXSMM_VERSION={}", library.version);
    }
}
