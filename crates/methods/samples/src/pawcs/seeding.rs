//! Local words from a pixel's surroundings, at the start and after a change of scene.

use super::colour::{Gaps, Limits};
use super::word::{Clock, Record, Words};
use crate::lanes::{Dice, Flags, LANES, Lanes, lanes, least, most};
use crate::lbsp::Features;
use crate::neighbours::Surroundings;
use crate::sweep::{Note, Place};

/// Twice the pixels of the 7 × 7 surroundings.
const DRAWS: usize = 98;

/// A draw that matches a word raises its count. Any other becomes a word with a count of `count`.
#[inline(always)]
pub fn seed<const C: usize, Extra>(
    words: &mut Words<C>,
    count: f32,
    limits: &Limits,
    clock: Clock,
    place: &mut Place,
    notes: &[Note<C, Extra>],
) {
    let (surroundings, inside) = (Surroundings::of(place), place.inside);
    let is_taken = |word: &Record| lanes!(|i| inside[i] & (word.count[i] >= 0.0)).any();
    let mut taken = words.records.iter().take_while(|word| is_taken(word)).count();
    for _ in 0..DRAWS {
        let (_, features) = surroundings.draw(place, notes);
        // Vacant slots are all alike, so one of them is enough.
        let last = taken.min(words.slots() - 1);
        let mut some = Words { records: &mut words.records[..=last], looks: &mut words.looks[..=last] };
        admit(&mut some, &features, count, limits, clock, &inside);
        taken = last + usize::from(is_taken(&words.records[last]));
    }
    fill_vacancies(words, limits, place);
}

/// Counts one draw, and moves its word up to its place by weight.
#[inline(always)]
fn admit<const C: usize>(
    words: &mut Words<C>,
    features: &Features<C>,
    count: f32,
    limits: &Limits,
    clock: Clock,
    inside: &Flags,
) {
    let (last, coarse_limit) = (words.slots() - 1, limits.coarse::<C>());
    let (mut open, mut slots, mut deepest) = (*inside, Lanes::all(last as u8), last);
    for slot in 0..=last {
        let (word, record) = (&words.looks[slot], &words.records[slot]);
        let (near, texture) = (
            features.screen(&word.features.colour, &coarse_limit, &open),
            features.pattern_distance(&word.features),
        );
        let candidates = lanes!(|i| near[i] & (texture[i] <= limits.texture[i]) & (record.count[i] >= 0.0));
        if candidates.any() {
            let matched = limits.admit(&Gaps::between(features, &word.features), &candidates);
            words.recur(slot, &matched, &Lanes::all(1.0), clock);
            slots.set(&matched, &Lanes::all(slot as u8));
            open = lanes!(|i| open[i] & !matched[i]);
            if !open.any() {
                deepest = slot;
                break;
            }
        }
    }
    words.create(last, &open, features, &Lanes::all(count), clock);
    for slot in (1..=deepest).rev() {
        let here = lanes!(|i| inside[i] & (slots[i] == slot as u8));
        if here.any() {
            let (weight, above) = (words.records[slot].weight(clock), words.records[slot - 1].weight(clock));
            let rises = lanes!(|i| here[i] & (weight[i] > above[i]));
            words.promote(slot, &rises);
            slots.set(&rises, &Lanes::all(slot as u8 - 1));
        }
    }
}

/// Fills each vacant slot with a lighter copy of an earlier word, made a little brighter or darker.
/// There are vacancies only at time 0, which is what their times say already.
#[inline(always)]
fn fill_vacancies<const C: usize>(words: &mut Words<C>, limits: &Limits, place: &mut Place) {
    let slots = words.slots();
    for slot in 1..slots {
        let (earlier, [word, ..]) = words.looks.split_at_mut(slot) else { unreachable!("the slot exists") };
        let (which, shade) = (Dice::roll(&mut place.random), Dice::roll(&mut place.random));
        let share = (slots - slot) as f32 / slots as f32;
        for i in 0..LANES {
            if words.records[slot].count[i] < 0.0 {
                let (original, range) = (which.below(slot, i), usize::from(limits.colour[i]) / C);
                let shift = shade.below(range + 1, i) as i32 - range as i32 / 2;
                word.features.copy_lane(i, &earlier[original].features, i);
                for plane in &mut word.features.colour {
                    plane[i] = least(most(i32::from(plane[i]) + shift, 0), 255) as u8;
                }
                words.records[slot].count[i] = most((words.records[original].count[i] * share).floor(), 1.0);
            }
        }
    }
}
