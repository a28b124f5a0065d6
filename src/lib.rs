//! Exact spatial queries for CAD and BIM hosts. The product is the C ABI in `include/plumbray.h`.
