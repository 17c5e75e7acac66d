//! Lets the program find librealsense where it was built against it, which is seldom where the system looks.

fn main() {
    #[cfg(feature = "librealsense")]
    if let Ok(folder) = pkg_config::get_variable("realsense2", "libdir")
        && !folder.is_empty()
    {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
}
