#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

// The key holds the index of tileLen in its two low bits, and hasBias above them. A tileLen of 64 is declared but not selected.
ASCENDC_TPL_ARGS_DECL(AddBias, ASCENDC_TPL_UINT_DECL(tileLen, 2, ASCENDC_TPL_UI_LIST, 32, 64, 256), ASCENDC_TPL_BOOL_DECL(hasBias, 0, 1));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(tileLen, ASCENDC_TPL_UI_LIST, 32, 256), ASCENDC_TPL_BOOL_SEL(hasBias, 0, 1)));
