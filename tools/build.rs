//! Gives the Windows program a manifest. It makes UTF-8 the code page, so that a camera's library opens a path in any
//! script, and asks for each monitor's real pixels.

fn main() {
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        embed_manifest::embed_manifest(embed_manifest::new_manifest("Tabletide")).expect("the manifest is embedded");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
