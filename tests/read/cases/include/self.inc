	.include "include/self.inc"
