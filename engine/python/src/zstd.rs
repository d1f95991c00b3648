//! `_heimdall_zstd`: the codec behind `compression.zstd`. `python/_heimdall_zstd.pyi` has the types.
//!
//! Every failure is a `ValueError`, to which `_zstd.py` gives its class and its first words.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_heimdall_zstd")]
mod module {
    use std::fmt::{self, Display};

    use parking_lot::Mutex;
    use rustpython_vm::builtins::PyBytesRef;
    use rustpython_vm::{Py, PyPayload, PyResult, VirtualMachine, pyclass};
    use structured_zstd::decoding::errors::DictionaryDecodeError;
    use structured_zstd::decoding::{
        self, ContentChecksum, Dictionary, DictionaryHandle, FrameContentSize, FrameDecoder,
    };
    use structured_zstd::dictionary::{self, FastCoverOptions, FinalizeOptions};
    use structured_zstd::encoding::{
        CompressionContext, CompressionLevel, CompressionParameters, EncoderDictionary, Strategy,
    };

    const BLOCK: usize = 128 << 10;
    const LEVEL: u32 = 100;
    const CHECKSUM_FLAG: u32 = 201;

    fn or_raise<T>(outcome: Result<T, impl Display>, vm: &VirtualMachine) -> PyResult<T> {
        outcome.map_err(|error| vm.new_value_error(error.to_string()))
    }

    fn parse(content: &[u8], is_raw: bool) -> Result<Dictionary, DictionaryDecodeError> {
        if is_raw {
            Dictionary::from_raw_content(0, content.to_vec())
        } else {
            Dictionary::from_serialized_or_raw_content(content)
        }
    }

    #[pyattr]
    #[pyclass(name = "Encoder")]
    #[derive(PyPayload)]
    struct Encoder(Mutex<CompressionContext>);

    // SAFETY: two things keep the context from being `Send`: a sequence producer, of which we set none, and pointers into
    // buffers, which are its own or are borrowed only for the time of one call. The mutex lets in one thread at a time.
    #[allow(unsafe_code)]
    unsafe impl Send for Encoder {}
    // SAFETY: as above.
    #[allow(unsafe_code)]
    unsafe impl Sync for Encoder {}

    impl fmt::Debug for Encoder {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("Encoder")
        }
    }

    /// `options` holds pairs: a parameter, by libzstd's number for it, and its value.
    #[pyfunction]
    fn encoder(
        options: Vec<i32>,
        dictionary: Option<PyBytesRef>,
        is_raw: bool,
        vm: &VirtualMachine,
    ) -> PyResult<Encoder> {
        let options = options.as_chunks().0.iter().map(|&[key, value]| (key.cast_unsigned(), value));
        let level = options.clone().find(|(key, _)| *key == LEVEL).map_or(0, |(_, level)| level);
        let level = CompressionLevel::from_level(level);
        let (mut context, mut tuning) = (CompressionContext::new(level), CompressionParameters::builder(level));
        // The crate's default is not libzstd's.
        for (key, value) in [(CHECKSUM_FLAG, 0)].into_iter().chain(options) {
            let number = value.cast_unsigned();
            match key {
                200 => or_raise(context.set_content_size_flag(value != 0), vm)?,
                CHECKSUM_FLAG => or_raise(context.set_content_checksum(value != 0), vm)?,
                202 => or_raise(context.set_dictionary_id_flag(value != 0), vm)?,
                // Zero asks for the default.
                _ if key == LEVEL || value == 0 => {}
                101 => tuning = tuning.window_log(number),
                102 => tuning = tuning.hash_log(number),
                103 => tuning = tuning.chain_log(number),
                104 => tuning = tuning.search_log(number),
                105 => tuning = tuning.min_match(number),
                106 => tuning = tuning.target_length(number),
                107 if let Some(strategy) = Strategy::from_ordinal(number) => tuning = tuning.strategy(strategy),
                160 => tuning = tuning.enable_long_distance_matching(value == 1),
                161 => tuning = tuning.ldm_hash_log(number),
                162 => tuning = tuning.ldm_min_match(number),
                163 => tuning = tuning.ldm_bucket_size_log(number),
                164 => tuning = tuning.ldm_hash_rate_log(number),
                _ => return Err(vm.new_value_error(format!("parameter {key} cannot be {value}"))),
            }
        }
        or_raise(context.set_parameters(&or_raise(tuning.build(), vm)?), vm)?;
        if let Some(content) = dictionary {
            let dictionary = EncoderDictionary::from_dictionary(or_raise(parse(content.as_bytes(), is_raw), vm)?);
            or_raise(context.set_encoder_dictionary(dictionary), vm)?;
        }
        Ok(Encoder(Mutex::new(context)))
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Encoder {
        /// The lock is not held between two steps, since a signal's handler may run there.
        fn step<T>(
            &self,
            vm: &VirtualMachine,
            action: impl FnOnce(&mut CompressionContext) -> std::io::Result<T>,
        ) -> PyResult<T> {
            vm.check_signals()?;
            or_raise(vm.allow_threads(|| action(&mut self.0.lock())), vm)
        }

        #[pymethod]
        fn pledge(this: &Py<Self>, size: u64, vm: &VirtualMachine) -> PyResult<()> {
            this.step(vm, |context| context.set_pledged_content_size(size))
        }

        /// Mode 1 ends the block, and mode 2 the frame.
        #[pymethod]
        fn compress(this: &Py<Self>, data: PyBytesRef, mode: u8, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
            let mut output = Vec::new();
            for block in data.as_bytes().chunks(BLOCK) {
                if this.step(vm, |context| context.write(&mut output, block))? < block.len() {
                    return Err(vm.new_value_error("Src size is incorrect"));
                }
            }
            this.step(vm, |context| match mode {
                0 => Ok(()),
                1 => context.flush(&mut output),
                _ => context.finish_frame(&mut output),
            })?;
            Ok(output)
        }

        #[pymethod]
        fn abandon_frame(this: &Py<Self>, vm: &VirtualMachine) {
            vm.allow_threads(|| this.0.lock().abandon_frame());
        }
    }

    #[pyattr]
    #[pyclass(name = "Decoder")]
    #[derive(PyPayload)]
    struct Decoder {
        frame: Mutex<FrameDecoder>,
        dictionary: Option<DictionaryHandle>,
    }

    impl fmt::Debug for Decoder {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("Decoder")
        }
    }

    #[pyfunction]
    fn decoder(
        window_log: u32,
        dictionary: Option<PyBytesRef>,
        is_raw: bool,
        vm: &VirtualMachine,
    ) -> PyResult<Decoder> {
        let mut frame = FrameDecoder::new();
        frame.set_content_checksum(ContentChecksum::Verify);
        or_raise(frame.set_max_window_size(decoding::MAX_DECODER_WINDOW_SIZE.min(1 << window_log.min(63))), vm)?;
        let dictionary = or_raise(dictionary.map(|content| parse(content.as_bytes(), is_raw)).transpose(), vm)?;
        Ok(Decoder { frame: Mutex::new(frame), dictionary: dictionary.map(Dictionary::into_handle) })
    }

    /// The caller takes the frame apart, so no call does more than one block's work.
    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Decoder {
        #[pymethod]
        fn begin(this: &Py<Self>, header: PyBytesRef, vm: &VirtualMachine) -> PyResult<()> {
            let begun = match &this.dictionary {
                Some(dictionary) => this.frame.lock().reset_with_dict_handle(header.as_bytes(), dictionary),
                None => this.frame.lock().reset(header.as_bytes()),
            };
            or_raise(begun, vm)
        }

        /// How many bytes the next step takes, given up to three of them. Zero means that the frame has ended.
        #[pymethod]
        fn needs(this: &Py<Self>, start: PyBytesRef) -> usize {
            this.frame.lock().input_needed(start.as_bytes())
        }

        /// Takes a block, or the checksum.
        #[pymethod]
        fn step(this: &Py<Self>, input: PyBytesRef, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
            let (mut frame, input, mut output) = (this.frame.lock(), input.as_bytes(), vec![0; BLOCK]);
            let written = match (<[u8; 4]>::try_from(input), input.split_first_chunk()) {
                (Ok(checksum), _) if frame.awaits_checksum() => frame
                    .read_content_checksum(checksum)
                    .map(|()| 0)
                    .map_err(|_| "Restored data doesn't match checksum"),
                (_, Some((header, content))) => {
                    frame.decode_block(*header, content, &mut output).map_err(|_| "Data corruption detected")
                }
                _ => Err("Src size is incorrect"),
            };
            drop(frame);
            output.truncate(or_raise(written, vm)?);
            output.shrink_to_fit();
            Ok(output)
        }
    }

    /// How long the header is, as far as its start tells.
    #[pyfunction]
    fn header_size(start: PyBytesRef, vm: &VirtualMachine) -> PyResult<usize> {
        or_raise(
            decoding::frame_header_input_needed(start.as_bytes(), false).map_err(|_| "Unknown frame descriptor"),
            vm,
        )
    }

    /// The size of the content, if the header has it, and the dictionary's id.
    #[pyfunction]
    fn frame_info(frame: PyBytesRef, vm: &VirtualMachine) -> PyResult<(Option<u64>, u32)> {
        let info = or_raise(decoding::read_frame_header_info(frame.as_bytes(), false), vm)?;
        let size = if let FrameContentSize::Known(size) = info.content_size { Some(size) } else { None };
        Ok((size, info.dictionary_id.unwrap_or(0)))
    }

    #[pyfunction]
    fn frame_size(frame: PyBytesRef, vm: &VirtualMachine) -> PyResult<usize> {
        or_raise(decoding::find_frame_compressed_size(frame.as_bytes()).map_err(|_| "Src size is incorrect"), vm)
    }

    /// Makes a dictionary of `content`, or else of what the samples have in common.
    #[pyfunction]
    fn train(
        content: Option<PyBytesRef>,
        samples: PyBytesRef,
        sizes: Vec<usize>,
        size: usize,
        level: i32,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<u8>> {
        let (samples, options) = (samples.as_bytes(), FinalizeOptions { dict_id: None, level });
        let content = content.as_ref().map(|content| content.as_bytes());
        let trained = vm.allow_threads(|| match content {
            Some(content) => dictionary::finalize_raw_dict(content, samples, &sizes, size, options),
            None => dictionary::optimize_fastcover_dict(samples, &sizes, size, &FastCoverOptions::default(), options)
                .map(|(dictionary, _)| dictionary),
        });
        or_raise(trained, vm)
    }
}
