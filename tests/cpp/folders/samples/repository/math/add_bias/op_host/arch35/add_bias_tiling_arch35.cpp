#error "This file is for another chip."
