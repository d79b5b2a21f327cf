// Asks the driver to keep signed zeros, infinities and NaNs in f32: SignedZeroInfNanPreserve.
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);

// The driver may rewrite arithmetic that is not precise, and differently before and after irpass.
#define EXACT(expression) { precise float exact = (expression); Put(exact); }
