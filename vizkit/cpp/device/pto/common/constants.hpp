// PTO's constants are declared with its tiles.
#pragma once

#include "pto_tile.hpp"
