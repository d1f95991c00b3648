//! Colour maps.

use colorous::*;

use crate::Rgba;

/// The evenly spaced colours that define the map of that name in matplotlib.
pub fn stops(name: &str) -> Option<Vec<[u8; 3]>> {
    const MAPS: [(&str, Gradient, usize); 31] = [
        ("viridis", VIRIDIS, 256),
        ("plasma", PLASMA, 256),
        ("inferno", INFERNO, 256),
        ("magma", MAGMA, 256),
        ("Blues", BLUES, 9),
        ("Greens", GREENS, 9),
        ("Greys", GREYS, 9),
        ("Oranges", ORANGES, 9),
        ("Purples", PURPLES, 9),
        ("Reds", REDS, 9),
        ("BuGn", BLUE_GREEN, 9),
        ("BuPu", BLUE_PURPLE, 9),
        ("GnBu", GREEN_BLUE, 9),
        ("OrRd", ORANGE_RED, 9),
        ("PuBu", PURPLE_BLUE, 9),
        ("PuBuGn", PURPLE_BLUE_GREEN, 9),
        ("PuRd", PURPLE_RED, 9),
        ("RdPu", RED_PURPLE, 9),
        ("YlGn", YELLOW_GREEN, 9),
        ("YlGnBu", YELLOW_GREEN_BLUE, 9),
        ("YlOrBr", YELLOW_ORANGE_BROWN, 9),
        ("YlOrRd", YELLOW_ORANGE_RED, 9),
        ("BrBG", BROWN_GREEN, 11),
        ("PRGn", PURPLE_GREEN, 11),
        ("PiYG", PINK_GREEN, 11),
        ("PuOr", PURPLE_ORANGE, 11),
        ("RdBu", RED_BLUE, 11),
        ("RdGy", RED_GREY, 11),
        ("RdYlBu", RED_YELLOW_BLUE, 11),
        ("RdYlGn", RED_YELLOW_GREEN, 11),
        ("Spectral", SPECTRAL, 11),
    ];
    let &(_, gradient, count) = MAPS.iter().find(|(known, ..)| *known == name)?;
    let mut stops: Vec<_> = (0..count).map(|index| gradient.eval_rational(index, count).into_array()).collect();
    // matplotlib runs this one from orange to purple.
    if name == "PuOr" {
        stops.reverse();
    }
    Some(stops)
}

/// The colours of values from 0 to 1. After its own, `table` has those for values below, above and missing.
pub fn look_up(values: &[f64], table: &[Rgba]) -> Vec<Rgba> {
    let [colors @ .., last, under, over, missing] = table else { return Vec::new() };
    let color = |&value: &f64| match value {
        ..0.0 => *under,
        0.0..=1.0 => *colors.get((value * (colors.len() + 1) as f64) as usize).unwrap_or(last),
        _ if value.is_nan() => *missing,
        _ => *over,
    };
    values.iter().map(color).collect()
}

/// Colours from three or four `channels` each, in which `full` is the most.
pub fn pack(values: &[f64], channels: usize, full: f64, alpha: f64) -> Vec<Rgba> {
    let color = |values: &[f64]| {
        let share = |index| values.get(index).map_or(1.0, |value: &f64| (value / full).clamp(0.0, 1.0));
        let alpha = if values.iter().any(|value| value.is_nan()) { 0.0 } else { alpha };
        [share(0), share(1), share(2), share(3) * alpha].map(|share| (share * 255.0 + 0.5) as u8)
    };
    values.chunks_exact(channels.max(1)).map(color).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: [Rgba; 5] = [[1; 4], [2; 4], [7; 4], [8; 4], [9; 4]];

    #[test]
    fn viridis_runs_from_purple_to_yellow() {
        let stops = stops("viridis").unwrap();
        assert_eq!((stops.len(), stops[0], stops[255]), (256, [0x44, 0x01, 0x54], [0xfd, 0xe7, 0x25]));
    }

    #[test]
    fn puor_starts_with_orange() {
        assert_eq!(stops("PuOr").unwrap()[0], [0x7f, 0x3b, 0x08]);
    }

    #[test]
    fn an_unknown_map_has_no_stops() {
        assert_eq!(stops("Viridis"), None);
    }

    #[test]
    fn colours_share_the_range_evenly_and_the_last_takes_one() {
        assert_eq!(look_up(&[0.0, 0.49, 0.5, 1.0], &TABLE), [[1; 4], [1; 4], [2; 4], [2; 4]]);
    }

    #[test]
    fn values_below_above_and_missing_have_their_own_colours() {
        assert_eq!(look_up(&[-0.1, 1.1, f64::NAN], &TABLE), TABLE[2..]);
    }

    #[test]
    fn channels_are_clamped_and_three_are_opaque() {
        assert_eq!(pack(&[-5.0, 51.0, 300.0], 3, 255.0, 1.0), [[0, 51, 255, 255]]);
    }

    #[test]
    fn a_colour_with_a_nan_is_clear() {
        assert_eq!(pack(&[1.0, f64::NAN, 1.0, 1.0], 4, 1.0, 1.0)[0][3], 0);
    }
}
