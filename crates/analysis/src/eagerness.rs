//! The `force` parameter, which sets a pass's cost model aside.

use passes_ir::Function;

/// Whether a pass heeds its cost model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eagerness {
    /// It does only what is expected to gain.
    WhereItPays,
    /// It does all that is right, even under `optsize`.
    Force,
}

impl Eagerness {
    /// The parameter by which users ask for [`Self::Force`].
    pub const PARAMETER: &str = "force";

    /// [`Self::Force`] if the argument is true.
    pub fn forced_if(is_forced: bool) -> Self {
        if is_forced { Self::Force } else { Self::WhereItPays }
    }

    /// Whether it is [`Self::Force`].
    pub fn is_forced(self) -> bool {
        self == Self::Force
    }

    /// Whether code may be copied. A sanitizer is to see each access and condition as it is.
    pub fn may_copy(self, f: &Function<'_>) -> bool {
        (self.is_forced() || f.setting.may_grow()) && f.setting.may_reshape_accesses()
    }
}
