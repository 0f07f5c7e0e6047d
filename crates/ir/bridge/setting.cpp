// What holds of a whole function.

#include "bridge.h"

#include "llvm/IR/EHPersonalities.h"

namespace passes {

static bool namesSanitizer(Attribute Each) {
  return Each.isEnumAttribute() &&
         Attribute::getNameFromAttrKind(Each.getKindAsEnum())
             .starts_with("sanitize_");
}

RawSetting passes_setting(LLVMValueRef Fn) {
  auto *F = unwrap<Function>(Fn);
  RawSetting Setting{};
  Setting.has_sanitizer =
      any_of(F->getAttributes().getFnAttrs(), namesSanitizer);
  Setting.checks_undefined = F->hasFnAttribute(Attribute::SanitizeMemory);
  Setting.declines_bounds_checks =
      F->hasFnAttribute(Attribute::NoSanitizeBounds);
  Setting.wants_small_code = F->hasOptSize();
  Setting.has_funclets =
      F->hasPersonalityFn() &&
      isScopedEHPersonality(classifyEHPersonality(F->getPersonalityFn()));
  Attribute Scale = F->getFnAttribute(Attribute::VScaleRange);
  Setting.least_vscale = Scale.isValid() ? Scale.getVScaleRangeMin() : 1;
  Setting.is_vscale_exact =
      Scale.isValid() && Scale.getVScaleRangeMax() == Setting.least_vscale;
  return Setting;
}

} // namespace passes
