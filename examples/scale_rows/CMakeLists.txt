# Auto-sync is left on, so the compiler orders the kernel's vector and scalar steps.
add_all_modules_sources(OPTYPE scale_rows ACLNNTYPE aclnn)
