use crate::{numbers, read, refusal, seeded};
use ndarray::{ArrayD, IxDyn};
use proptest::prelude::*;
use rpca_files::{Options, Samples, write_mat, write_npy};

/// `samples/make.py` writes these, with the programs that users do.
fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn npy(descriptor: &str, fortran: &str, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descriptor}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), bytes].concat()
}

#[test]
fn every_type_and_order_gives_the_same_numbers() {
    let counts = [1_u8, 2, 3, 200];
    for (descriptor, bytes) in [
        ("|u1", counts.to_vec()),
        ("<i2", counts.map(|x| i16::from(x).to_le_bytes()).concat()),
        (">u4", counts.map(|x| u32::from(x).to_be_bytes()).concat()),
        ("<i8", counts.map(|x| i64::from(x).to_le_bytes()).concat()),
        ("<f2", [0x3c00_u16, 0x4000, 0x4200, 0x5a40].map(u16::to_le_bytes).concat()),
        (">f4", counts.map(|x| f32::from(x).to_be_bytes()).concat()),
    ] {
        for (fortran, expected) in [("False", [1.0, 2.0, 3.0, 200.0]), ("True", [1.0, 3.0, 2.0, 200.0])] {
            let data = read("a.npy", npy(descriptor, fortran, "(2, 2)", &bytes), &Options::default());
            assert_eq!(numbers(&data.unwrap()), expected, "{descriptor}");
        }
    }
}

#[test]
fn a_stack_has_one_frame_a_sample() {
    let data =
        read("a.npy", npy("|u1", "False", "(2, 1, 3)", &[1, 2, 3, 4, 5, 6]), &Options::default()).unwrap();
    assert_eq!(data.values.dense().col(1), [4.0, 5.0, 6.0]);
    assert_eq!(data.layout.frame().map(|frame| (frame.height, frame.width)), Some((1, 3)));
}

#[test]
fn an_unusable_array_is_refused_with_the_cause() {
    for (bytes, expected) in [
        (npy("<f8", "False", "(1000000, 1000000)", &[]), "past the limit"),
        (npy("<f8", "False", "(2, 2)", &[0; 31]), "cut short"),
        (npy("<c16", "False", "(1, 1)", &[0; 16]), "complex"),
        (npy("|u1", "False", "(3,)", &[0; 3]), "not a matrix"),
        (npy("<f2", "False", "(1, 2)", &[0, 0, 0, 0x7c]), "row 1, column 2 is infinite"),
    ] {
        let message = refusal("a.npy", bytes);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn every_container_gives_the_same_matrix_and_names_what_it_left_out() {
    for name in ["numpy.npz", "scipy-v6.mat", "octave-v7.mat", "hdf5storage-v73.mat"] {
        let listed = refusal(name, sample(name));
        assert!(
            listed.contains("--variable") && listed.contains("X (2 × 3)") && listed.contains("title ("),
            "{listed}"
        );
        for variable in ["X", "Y"] {
            let options = Options { variable: Some(variable.into()), ..Options::default() };
            let data = read(name, sample(name), &options).unwrap();
            assert_eq!(data.layout.shape, [2, 3], "{name}");
            assert_eq!(numbers(&data), [1.0, 0.0, -3.0, 4.0, 5.0, 6.0], "{name}, {variable}");
            assert!(data.notes[0].contains("title"), "{name}");
        }
    }
}

#[test]
fn an_array_of_several_bands_is_written_in_order() {
    let mut count = (0..).map(f64::from);
    let array = ArrayD::from_shape_simple_fn(IxDyn(&[301, 257]), || count.next().unwrap());
    for view in [array.view(), array.t()] {
        let (mut npy, mut mat) = (Vec::new(), Vec::new());
        write_npy(&mut npy, view.view()).unwrap();
        write_mat(&mut mat, &[("A", view.view())]).unwrap();
        for (name, bytes) in [("a.npy", npy), ("a.mat", mat)] {
            assert!(numbers(&read(name, bytes, &Options::default()).unwrap()).iter().eq(&view), "{name}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_array_reads_back_exactly(shape in prop::collection::vec(2..5_usize, 2..5), by_rows: bool) {
        let mut count = (0..).map(f64::from);
        let array = ArrayD::from_shape_simple_fn(IxDyn(&shape), || count.next().unwrap() / 7.0).reversed_axes();
        let (mut npy, mut mat) = (Vec::new(), Vec::new());
        write_npy(&mut npy, array.view()).unwrap();
        write_mat(&mut mat, &[("A", array.view())]).unwrap();
        let options = Options { samples: by_rows.then_some(Samples::Rows), ..Options::default() };
        for (name, bytes) in [("a.npy", npy), ("a.mat", mat)] {
            let data = read(name, bytes, &options).unwrap();
            let matrix = data.values.dense();
            prop_assert_eq!(data.layout.restore(&matrix), array.view());
        }
    }

    #[test]
    fn no_damage_causes_a_panic(at: prop::sample::Index, byte: u8, is_cut: bool) {
        for name in ["numpy.npz", "scipy-v6.mat", "octave-v7.mat", "hdf5storage-v73.mat"] {
            let mut bytes = sample(name);
            let at = at.index(bytes.len());
            if is_cut { bytes.truncate(at) } else { bytes[at] = byte }
            let _ = read(name, bytes, &Options { variable: Some("Y".into()), ..Options::default() });
        }
    }
}
