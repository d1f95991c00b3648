#![no_main]

use heimdall_xml::{Control, ErrorKind, Event, Handler, Kind, Namespaces, ParameterEntities, Parser, Position};

/// Answers the first external entity with the second part of the input.
struct Includer<'a> {
    control: Control,
    external: Option<&'a [u8]>,
}

impl Handler for Includer<'_> {
    fn wants(&self, _: Kind) -> bool {
        true
    }

    fn event(&mut self, event: Event, _: Position) -> Result<(), ErrorKind> {
        match event {
            Event::Start { attributes, .. } => attributes.iter().for_each(|it| assert!(!it.name.local.is_empty())),
            Event::ExternalEntity { context, .. } if let Some(text) = self.external.take() => {
                self.control.parser_for(context, None).feed(text, true, self).map_err(|error| error.kind)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn is_well_formed(document: &[u8], external: &[u8], options: u8, piece: usize) -> bool {
    let mut parser = Parser::new(None, (options & 1 != 0).then(Namespaces::default));
    let control = parser.control().clone();
    control.expansion_limit().threshold = 1 << 16;
    control.settings().parameter_entities =
        if options & 2 != 0 { ParameterEntities::Always } else { ParameterEntities::Never };
    let mut handler = Includer { control, external: Some(external) };
    document.chunks(piece).all(|piece| parser.feed(piece, false, &mut handler).is_ok())
        && parser.feed(b"", true, &mut handler).is_ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [options, input @ ..] = input else { return };
    let mut parts = input.splitn(2, |&byte| byte == 1);
    let (document, external) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let [whole, in_pieces] =
        [usize::MAX, usize::from(options >> 2) + 1].map(|piece| is_well_formed(document, external, *options, piece));
    assert_eq!(whole, in_pieces);
});
