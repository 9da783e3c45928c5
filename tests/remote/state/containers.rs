// The usual types of Rust. Says when it is ready, and waits for its input to end.
#![allow(dead_code)]
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

#[derive(Debug)]
enum Mood { Idle, Chase { target: u32 }, Flee(i8) }
#[derive(Debug)]
enum Item { Coin, Key }

#[derive(Debug)]
struct World {
    name: String,
    title: &'static str,
    scores: Vec<i16>,
    slice: Box<[u32]>,
    boxed: Box<u8>,
    some: Option<usize>,
    none: Option<String>,
    niche: Option<Box<i32>>,
    moods: Vec<Mood>,
    item: Item,
    pair: (i32, bool),
    shared: Rc<RefCell<i64>>,
    bag: HashMap<String, u8>,
    seen: HashSet<u16>,
    squares: BTreeMap<u8, u64>,
    sorted: BTreeSet<i32>,
}

fn main() {
    let world = World {
        name: "cave".to_string(),
        title: "hall",
        scores: vec![3, -1],
        slice: vec![4, 5].into_boxed_slice(),
        boxed: Box::new(6),
        some: Some(0),
        none: None,
        niche: Some(Box::new(7)),
        moods: vec![Mood::Idle, Mood::Chase { target: 8 }, Mood::Flee(-9)],
        item: Item::Key,
        pair: (10, true),
        shared: Rc::new(RefCell::new(11)),
        bag: [("b".to_string(), 2), ("a".to_string(), 1)].into_iter().collect(),
        seen: [20, 3, 100].into_iter().collect(),
        squares: (0..40).map(|n| (n, u64::from(n) * u64::from(n))).collect(),
        sorted: [2, 1].into_iter().collect(),
    };
    eprintln!("{:?}", world);
    println!("ready");
    std::io::stdin().read_line(&mut String::new()).unwrap();
    eprintln!("{:?}", world);
}
