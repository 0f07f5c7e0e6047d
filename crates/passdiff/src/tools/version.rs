//! Versions of LLVM: the one that passdiff is built for, and those that it could be.

pub const LLVM_MAJOR: &str = env!("PASSES_LLVM_MAJOR");

/// `22` of `22.1.8`.
pub fn major_of(version: &str) -> &str {
    version.split_once('.').map_or(version, |(major, _)| major)
}

pub fn is_ours(version: &str) -> bool {
    major_of(version) == LLVM_MAJOR
}

/// Whether the plugin can be built for this major version.
pub fn is_supported(major: &str) -> bool {
    env!("PASSES_LLVM_SUPPORTED").split(' ').any(|supported| supported == major)
}
