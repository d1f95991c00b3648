//! What must hold for every document. Its events are compared with expat's in `corpus/python/xml_documents.py`.

use heimdall_xml::{Error, ErrorKind, Event, Handler, Kind, Namespaces, Parser, Position};

/// Writes the document out again, with everything resolved.
#[derive(Default)]
struct Transcript {
    text: String,
    /// It stops the parser after this many ticks.
    patience: Option<usize>,
}

impl Handler for Transcript {
    fn wants(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Start | Kind::End | Kind::Text)
    }

    fn event(&mut self, event: Event, position: Position) -> Result<(), ErrorKind> {
        match event {
            Event::Start { name, attributes } => {
                self.text +=
                    &format!("<{}|{}@{}:{}", name.uri.unwrap_or(""), name.local, position.line, position.column);
                attributes.iter().for_each(|it| self.text += &format!(" {}={}", it.name.local, it.value));
                self.text += ">";
            }
            Event::Text(text) => self.text += text,
            _ => self.text += "</>",
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), ErrorKind> {
        self.patience = self.patience.map(|left| left.checked_sub(1).ok_or(ErrorKind::Aborted)).transpose()?;
        Ok(())
    }
}

fn parse(document: &[u8], piece: usize) -> Result<String, Error> {
    let (mut parser, mut transcript) = (Parser::new(None, Some(Namespaces::default())), Transcript::default());
    document.chunks(piece).try_for_each(|piece| parser.feed(piece, false, &mut transcript))?;
    parser.feed(b"", true, &mut transcript).map(|()| transcript.text)
}

fn nested_entities(levels: usize, width: usize, leaf: &str, root: &str) -> String {
    let declarations: String = (0..levels)
        .map(|level| format!("<!ENTITY e{} '{}'>", level + 1, format!("&e{level};").repeat(width)))
        .collect();
    format!("<!DOCTYPE a [<!ENTITY e0 '{leaf}'>{declarations}]>{root}")
}

const DOCUMENT: &str = "<?xml version='1.0'?>\r\n<!DOCTYPE a [<!ENTITY e '<c/>é'><!ATTLIST a d CDATA 'x'>]>\r\n\
    <a xmlns:p='u'>😀]]\r\n<p:b k='1\r\n&#50;'/>&e;<![CDATA[]]]><!-- - --></a>\r";
const TRANSCRIPT: &str = "<|a@3:0 d=x>😀]]\n<u|b@4:0 k=1 2></><|c@5:8></>é]</>";

#[test]
fn pieces_of_any_size_give_the_same_events() {
    let utf16: Vec<u8> =
        ['\u{FEFF}' as u16].into_iter().chain(DOCUMENT.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for document in [DOCUMENT.as_bytes(), &utf16] {
        for size in 1..=document.len() {
            assert_eq!(parse(document, size).as_deref(), Ok(TRANSCRIPT), "in pieces of {size}");
        }
    }
}

#[test]
fn pieces_of_any_size_give_the_same_error() {
    for at in 0..DOCUMENT.len() {
        for byte in [b'<', b'&', b'\'', 0xFF] {
            let mut document = DOCUMENT.as_bytes().to_vec();
            document[at] = byte;
            let whole = parse(&document, document.len());
            assert_eq!(parse(&document, 1), whole, "{}", String::from_utf8_lossy(&document));
        }
    }
}

#[test]
fn expansion_is_bounded_in_text_and_in_attributes() {
    for root in ["<a>&e9;</a>", "<a b='&e9;'/>"] {
        let document = nested_entities(9, 10, &"ha".repeat(500), root);
        assert_eq!(parse(document.as_bytes(), 4096).unwrap_err().kind, ErrorKind::AmplificationLimitBreach);
    }
}

#[test]
fn depth_takes_no_stack() {
    let entities = nested_entities(50_000, 1, "x", "<a b='&e50000;'>&e50000;</a>");
    assert!(parse(entities.as_bytes(), 1 << 20).unwrap().ends_with(" b=x>x</>"));
    let (opened, closed) = ("(".repeat(100_000), ")".repeat(100_000));
    let elements =
        format!("<!DOCTYPE a [<!ELEMENT a {opened}a{closed}>]>{}{}", "<a>".repeat(100_000), "</a>".repeat(100_000));
    assert_eq!(parse(elements.as_bytes(), 1 << 20).unwrap().matches("</>").count(), 100_000);
}

#[test]
fn a_large_token_in_small_pieces_is_not_scanned_for_each() {
    // Scanning for each piece would read 10^12 bytes.
    let value = "x".repeat(4 << 20);
    assert_eq!(parse(format!("<a b='{value}'/>").as_bytes(), 8), Ok(format!("<|a@1:0 b={value}></>")));
}

#[test]
fn work_without_events_can_be_stopped() {
    let document = nested_entities(5, 10, "", "<a>&e5;</a>");
    let (mut parser, mut transcript) =
        (Parser::new(None, None), Transcript { patience: Some(3), ..Default::default() });
    assert_eq!(parser.feed(document.as_bytes(), true, &mut transcript).unwrap_err().kind, ErrorKind::Aborted);
    assert_eq!(parser.feed(b"", true, &mut transcript).unwrap_err().kind, ErrorKind::Finished);
}
