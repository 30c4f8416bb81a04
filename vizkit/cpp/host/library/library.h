// What every host file sees of the toolkit's libraries. The other headers of this folder come in only through the
// vendor's names for them (building/vendor_headers.py), because operators define a CeilDiv or a PadTiling of their own.
#pragma once

#define OPBASE_API

#include "graph_compiler.h"
#include "logging.h"
#include "log_invalid.h"
#include "overflow.h"
#include "secure_c.h"
