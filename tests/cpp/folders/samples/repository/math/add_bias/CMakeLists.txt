add_all_modules_sources(OPTYPE add_bias ACLNNTYPE aclnn)
