//! NumPy's `.npy` and `.npz`.

use crate::bands::each_band;
use crate::fault;
use crate::numeric::{Numeric, checked_size};
use crate::variables::{Variable, choose};
use ndarray::{ArrayD, ArrayViewD, IxDyn, ShapeBuilder};
use ndarray_npy::WritableElement;
use ndarray_npy::npy::header::{Header, Layout};
use rpca_core::Result;
use std::io::{Read, Seek, Write};

fn header(source: &mut impl Read) -> Result<(Header, Numeric)> {
    let header = Header::from_reader(source).map_err(|e| fault(format!("it is not a .npy array ({e})")))?;
    // As in `<f8`. A record's descriptor is a list.
    let mut letters = header.type_descriptor.as_string().map_or("", String::as_str).chars();
    let (big_endian, kind) = (letters.next() == Some('>'), letters.next().unwrap_or('V'));
    let bytes = letters.as_str().parse().unwrap_or(0);
    Ok((header, Numeric { kind, bytes, big_endian }))
}

pub(crate) fn read(mut source: impl Read) -> Result<ArrayD<f64>> {
    let (header, numeric) = header(&mut source)?;
    let values = numeric.read(&mut source, checked_size(&header.shape)?)?;
    // Reading to the end also has an archive check its checksum.
    if source.read(&mut [0]).map_err(fault)? > 0 {
        return Err(fault("it goes on after its array; save several arrays as .npz"));
    }
    ArrayD::from_shape_vec(IxDyn(&header.shape).set_f(header.layout.is_fortran()), values).map_err(fault)
}

pub(crate) fn read_archive(
    source: impl Read + Seek,
    wanted: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<ArrayD<f64>> {
    let mut archive = zip::ZipArchive::new(source).map_err(fault)?;
    let mut variables = Vec::new();
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(fault)?;
        let name = member.name().trim_end_matches(".npy").to_owned();
        let (shape, other) = match header(&mut member) {
            Ok((header, Numeric { kind: 'b' | 'i' | 'u' | 'f', .. })) => (header.shape, None),
            Ok((header, Numeric { kind: 'c', .. })) => (header.shape, Some("complex")),
            _ => (Vec::new(), Some("not numbers")),
        };
        variables.push(Variable { name, shape, other });
    }
    read(archive.by_index(choose(&variables, wanted, notes)?).map_err(fault)?)
}

/// Always in C order, which every reader of the format takes.
pub fn write_npy(mut sink: impl Write, array: ArrayViewD<f64>) -> Result<()> {
    let header = Header {
        type_descriptor: f64::type_descriptor(),
        layout: Layout::Standard,
        shape: array.shape().into(),
    };
    header.write(&mut sink).map_err(fault)?;
    each_band(array, |entries| f64::write_slice(entries, &mut sink).map_err(fault))
}
