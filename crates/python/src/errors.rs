//! The engine's errors as the exceptions of `_errors.py`, with their messages unchanged.

use std::io::ErrorKind;

use malleus_engine::Error;
use malleus_io::Error as IoError;
use pyo3::{PyErr, import_exception};

import_exception!(malleus._errors, InputError);
import_exception!(malleus._errors, UsageError);
import_exception!(malleus._errors, FileError);
import_exception!(malleus._errors, MissingFileError);
import_exception!(malleus._errors, FilePermissionError);

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        // The system had no complaint, so it was a decompressor that found the content damaged.
        Error::Io(IoError::Read { cause, .. }) if cause.raw_os_error().is_none() => {
            InputError::new_err(message)
        }
        Error::Io(IoError::Read { file, cause } | IoError::Write { file, cause }) => {
            let arguments = (cause.raw_os_error(), message, file);
            match cause.kind() {
                ErrorKind::NotFound => MissingFileError::new_err(arguments),
                ErrorKind::PermissionDenied => FilePermissionError::new_err(arguments),
                _ => FileError::new_err(arguments),
            }
        }
        Error::Io(IoError::Unrepresentable(_)) => UsageError::new_err(message),
        _ => InputError::new_err(message),
    }
}
