//! From source to a kernel that is loaded.

use super::{Card, failed};
use crate::Result;
use crate::source::{ENTRY, PRELUDE};
use cudarc::driver::CudaFunction;
use cudarc::nvrtc::result::{NvrtcError, compile_program, create_program, destroy_program, get_program_log};
use cudarc::nvrtc::{Ptx, sys};
use einsmith_runtime::error::worded;
use std::ffi::CString;

impl Card {
    pub(super) fn compile(&self, kernel: &str) -> Result<CudaFunction> {
        let source = CString::new([PRELUDE, kernel].concat()).expect("source has no NUL");
        let architecture = format!("sm_{}{}", self.capability.0, self.capability.1);
        let refused =
            |NvrtcError(code), log| worded(format_args!("NVRTC could not compile for {architecture}: {code:?} {log}"));
        let program = create_program(&source, None).map_err(|error| refused(error, String::new()))?;
        // SAFETY: the program is alive until it is destroyed, and so is its source.
        let binary = unsafe {
            let binary = binary(program, &architecture).map_err(|error| {
                let log = get_program_log(program).unwrap_or_default();
                refused(
                    error,
                    log.into_iter().map(|byte| char::from(byte as u8)).take_while(|&own| own != '\0').collect(),
                )
            });
            _ = destroy_program(program);
            binary?
        };
        let module =
            self.pool.stream.context().load_module(Ptx::from_binary(binary)).map_err(failed("load a kernel"))?;
        module.load_function(ENTRY).map_err(failed("find a kernel"))
    }
}

/// Machine code, since a driver refuses PTX from an NVRTC that is newer than itself.
///
/// # Safety
/// `program` is alive.
unsafe fn binary(program: sys::nvrtcProgram, architecture: &str) -> std::result::Result<Vec<u8>, NvrtcError> {
    let mut size = 0;
    // SAFETY: the caller's contract, and the buffer has the size that NVRTC asks for.
    unsafe {
        compile_program(program, &["--std=c++17".to_owned(), format!("--gpu-architecture={architecture}")])?;
        sys::nvrtcGetCUBINSize(program, &mut size).result()?;
        let mut binary = vec![0u8; size];
        sys::nvrtcGetCUBIN(program, binary.as_mut_ptr().cast()).result().map(|()| binary)
    }
}
