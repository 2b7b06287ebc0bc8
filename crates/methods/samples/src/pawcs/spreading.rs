//! How a pixel's words learn from what a neighbour saw, by the neighbour's limits.
//!
//! Words that match it are reinforced, and if none does it becomes a word. A flat neighbour also rewrites
//! the pattern of a word that has its colour, or the colour of a flat word that has its hue.

use super::Moment;
use super::colour::{Gaps, Limits};
use super::pixels::Remarks;
use super::word::{Clock, Tally, Words};
use crate::lanes::{Dice, Flags, lanes, pick};
use crate::lbsp::Features;
use crate::neighbours::Neighbours;
use crate::sweep::{Note, Place};

/// Takes what a random neighbour within `reach` offered in the last frame.
#[inline(always)]
pub fn listen<const C: usize>(
    words: &mut Words<C>,
    reach: u8,
    moment: &Moment,
    place: &mut Place,
    notes: &[Note<C, Remarks>],
) {
    let (neighbours, offered) = Neighbours::offering(reach, place, notes);
    if !offered.any() {
        return;
    }
    let clock = Clock { time: moment.clock.time - 1.0, ..moment.clock };
    let (features, step) = (neighbours.features(), neighbours.read(|note| &note.extra.step));
    let limits = Limits {
        colour: neighbours.read(|note| &note.extra.limits.colour),
        texture: neighbours.read(|note| &note.extra.limits.texture),
    };
    let (coarse_limit, period) = (limits.coarse::<C>(), neighbours.read(|note| &note.period));

    // The authors' scan has not yet labelled a pixel when those before it make their offers.
    let (own, bits) = (place.note(notes), neighbours.read(|note| &note.extra.bits));
    let apart = features.pattern_distance(&own.features);
    let lenient = lanes!(|i| Features::<C>::is_flat(bits[i]) & (neighbours.earlier | !own.foreground[i]));
    let may_repattern = lanes!(|i| lenient[i] & (apart[i] <= limits.texture[i] / 2));
    let may_recolour = lanes!(|i| lenient[i] & (C > 1) & Features::<C>::is_flat(own.extra.bits[i]));

    let mut tally = Tally::new(&neighbours.read(|note| &note.extra.needed), &offered);
    for slot in 0..words.slots() {
        words.prefetch_look(slot);
        words.prefetch_record(slot);
        let word = &mut words.looks[slot];
        let near = features.screen(&word.features.colour, &coarse_limit, &tally.open);
        if !lanes!(|i| near[i] | (tally.open[i] & may_recolour[i])).any() {
            continue;
        }
        let texture = features.pattern_distance(&word.features);
        let alike = lanes!(|i| tally.open[i] & (texture[i] <= limits.texture[i]));
        let near_in_hue =
            lanes!(|i| alike[i] & may_recolour[i] & (apart[i].wrapping_add(texture[i]) <= limits.texture[i]));
        if !lanes!(|i| (near[i] & (alike[i] | may_repattern[i])) | near_in_hue[i]).any() {
            continue;
        }
        let gaps = Gaps::between(&features, &word.features);
        let close = limits.admit(&gaps, &near);
        let repattern = lanes!(|i| close[i] & !alike[i] & may_repattern[i]);
        let recolour = lanes!(|i| near_in_hue[i] & !close[i] & (gaps.distortion[i] <= limits.colour[i] / 4));
        let (mut matched, word_bits) = (lanes!(|i| close[i] & alike[i]), word.features.bits());
        if lanes!(|i| repattern[i] | recolour[i]).any() {
            let dice = Dice::roll(&mut place.random);
            let drawn: Flags = lanes!(|i| moment.bootstrap | dice.one_in(period[i], i));
            word.features.set_pattern(&lanes!(|i| drawn[i] & repattern[i]), &features);
            word.features.set_colour(&lanes!(|i| drawn[i] & recolour[i]), &features);
            matched = lanes!(|i| matched[i] | (drawn[i] & (repattern[i] | recolour[i])));
        }
        if matched.any() {
            let step = lanes!(|i| step[i] * pick(Features::<C>::is_flat(word_bits[i]), 2.0, 1.0));
            tally.add(words, slot, &matched, &step, clock);
            if !tally.open.any() {
                break;
            }
        }
    }
    words.create(words.slots() - 1, &tally.unknown(&offered), &features, &step, clock);
}
