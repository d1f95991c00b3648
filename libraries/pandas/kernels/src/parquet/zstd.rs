//! Zstandard for pages. The `parquet` crate's own is C, so it is told that the pages are plain, and these come between.

use std::io::Read;

use parquet::column::page::{CompressedPage, Page, PageMetadata, PageReader, PageWriteSpec, PageWriter};
use parquet::errors::{ParquetError, Result};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

/// Changes the part of a page that compression covers.
fn recode(mut page: Page, change: impl FnOnce(&[u8], &mut Vec<u8>) -> Result<()>) -> Result<Page> {
    let (buffer, levels) = match &mut page {
        Page::DataPageV2 { is_compressed: false, .. } => return Ok(page),
        Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
        }
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
    };
    if let Some((kept, rest @ [_, ..])) = buffer.split_at_checked(levels) {
        let mut changed = kept.to_vec();
        change(rest, &mut changed)?;
        *buffer = changed.into();
    }
    Ok(page)
}

pub struct Unpacking<R> {
    pub pages: R,
    /// The most bytes that a page may hold.
    pub limit: u64,
}

impl<R: PageReader> Iterator for Unpacking<R> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl<R: PageReader> PageReader for Unpacking<R> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let unpack = |packed: &[u8], out: &mut Vec<u8>| {
            let decoder = StreamingDecoder::new(packed).map_err(|error| ParquetError::General(error.to_string()))?;
            Ok(decoder.take(self.limit).read_to_end(out).map(drop)?)
        };
        self.pages.get_next_page()?.map(|page| recode(page, unpack)).transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}

pub struct Packing<W>(pub W);

impl<W: PageWriter> PageWriter for Packing<W> {
    fn write_page(&mut self, page: CompressedPage) -> Result<PageWriteSpec> {
        let packed = recode(page.compressed_page().clone(), |plain, out| {
            out.extend(compress_to_vec(plain, CompressionLevel::Fastest));
            Ok(())
        })?;
        self.0.write_page(CompressedPage::new(packed, page.uncompressed_size()))
    }

    fn close(&mut self) -> Result<()> {
        self.0.close()
    }
}
