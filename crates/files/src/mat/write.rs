//! Arrays of doubles as a level 5 MAT-file, which MATLAB, Octave and SciPy all read.

use super::HEADER_BYTES;
use crate::bands::each_band;
use crate::fault;
use bytemuck::cast_slice;
use ndarray::ArrayViewD;
use rpca_core::Result;
use std::io::Write;

const INT8: u32 = 1;
const INT32: u32 = 5;
const UINT32: u32 = 6;
const DOUBLE: u32 = 9;
const MATRIX: u32 = 14;
const DOUBLE_CLASS: u32 = 6;

fn words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_ne_bytes).collect()
}

fn element(code: u32, bytes: &[u8]) -> Vec<u8> {
    let mut element = [&words([code, bytes.len() as u32]), bytes].concat();
    element.resize(element.len().next_multiple_of(8), 0);
    element
}

pub fn write_mat(mut sink: impl Write, variables: &[(&str, ArrayViewD<f64>)]) -> Result<()> {
    let text = format!("{:1$}", "MATLAB 5.0 MAT-file, written by rpca", HEADER_BYTES - 12);
    // The version, and letters from which a reader tells that the byte order is this machine's.
    let marks = [0x0100, u16::from_be_bytes(*b"MI")];
    sink.write_all(&[text.as_bytes(), &[0; 8], cast_slice(&marks)].concat()).map_err(fault)?;
    for (name, array) in variables {
        let too_large =
            |_| fault(format!("{name} is past a MAT-file's limit of 2 GiB a variable; write .npy"));
        let bytes = i32::try_from(array.len() * size_of::<f64>()).map_err(too_large)? as u32;
        let start = [
            element(UINT32, &words([DOUBLE_CLASS, 0])),
            element(INT32, &words(array.shape().iter().map(|&side| side as u32))),
            element(INT8, name.as_bytes()),
            words([DOUBLE, bytes]),
        ]
        .concat();
        sink.write_all(&[words([MATRIX, start.len() as u32 + bytes]), start].concat()).map_err(fault)?;
        each_band(array.t(), |entries| sink.write_all(cast_slice(entries)).map_err(fault))?;
    }
    Ok(())
}
