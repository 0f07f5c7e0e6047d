//! `bridge/ffi.h` is made from the declarations in `src/ffi`, so that the C++ compiler checks every
//! signature and constant. It is kept in the repository, which spares each plugin's build cbindgen.

use std::{env, fs};

const HEADER: &str = "bridge/ffi.h";
const WARNING: &str = "\
// clang-format off
// Made from ../src/ffi by `UPDATE_HEADER=1 cargo test -p passes-ir --test header`.";

#[test]
fn the_header_is_made_from_the_declarations() {
    let mut header = Vec::new();
    let mut config = cbindgen::Config { usize_is_size_t: true, ..Default::default() };
    config.defines.insert("since_llvm22".into(), "SINCE_LLVM22".into());
    let mut builder = cbindgen::Builder::new().with_config(config).with_header(WARNING);
    builder = builder.with_src("src/ffi/mod.rs").include_item("PluginInfo");
    builder = builder.with_namespace("passes").with_sys_include("llvm-c/Target.h");
    builder.with_pragma_once(true).with_documentation(false).generate().unwrap().write(&mut header);

    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(HEADER, &header).unwrap();
    }
    assert!(fs::read(HEADER).unwrap() == header, "{HEADER} is out of date:\n{WARNING}");
}
