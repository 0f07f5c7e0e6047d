//! The plugin as LLVM sees it: the entry point, the table of passes, flags and the driver.

mod catalogue;
mod driver;
#[allow(unsafe_code)]
mod entry;
mod flags;
mod table;
