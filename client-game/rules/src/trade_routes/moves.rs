//! What a merchant can do, what it costs, and what comes of it.

use super::map::{OFFICE_PRICES, ROADS};
use super::{Ability, Merchant, Move, Prize, ROUNDS, SEATS, TradeRoutes};
use crate::turns::{Dice, Finality, Player, Refusal};

const PLACING_PRICE: u32 = 1;
/// The base price, before either side's guards change it.
const DISPLACING_PRICE: u32 = 3;
pub(super) const FAIR_RENOWN: u32 = 3;
const CARGO_COINS_PER_POST: u32 = 2;
const STARTING_COINS: u32 = 8;

pub(super) fn cargo(road: usize) -> u32 {
    CARGO_COINS_PER_POST * ROADS[road].posts as u32
}

impl TradeRoutes {
    /// Every prize that a finished road offers, whether or not it can be had.
    pub(super) fn prizes(road: usize) -> impl Iterator<Item = Prize> {
        let ends = ROADS[road].ends;
        let lessons = ends.into_iter().filter(|city| city.teaches().is_some()).map(Prize::Lesson);
        ends.map(Prize::Office).into_iter().chain(lessons).chain([Prize::Cargo])
    }

    /// What the move would cost the merchant whose turn it is, whether or not they can afford it.
    pub(super) fn price(&self, merchant: &Merchant, play: Move) -> Result<u32, Refusal> {
        match play {
            Move::SetUp(_) => Err(Refusal("The game has begun")),
            Move::Trade | Move::EndTurn => Ok(0),
            Move::Place { road, post } => match *self.road(road)?.get(post).ok_or(Refusal("There is no such post"))? {
                None => Ok(PLACING_PRICE),
                Some(rival) => {
                    Refusal::unless(usize::from(rival) != self.mover, "Your trader is there already")?;
                    let guards = self.merchants[usize::from(rival)].map_or(0, |rival| rival.value(Ability::Guards));
                    Ok((DISPLACING_PRICE + guards).saturating_sub(merchant.value(Ability::Guards)).max(PLACING_PRICE))
                }
            },
            Move::Claim { road, prize } => {
                self.road(road)?;
                Refusal::unless(self.is_finished(road), "You need a trader on every post")?;
                Refusal::unless(Self::prizes(road).any(|offered| offered == prize), "This road does not offer that")?;
                match prize {
                    Prize::Office(city) => {
                        let free = self.offices(city).iter().position(Option::is_none);
                        free.map(|plot| OFFICE_PRICES[plot]).ok_or(Refusal("That city is full"))
                    }
                    Prize::Lesson(city) => {
                        let price =
                            city.teaches().and_then(|ability| ability.prices().get(merchant.level(ability)).copied());
                        price.ok_or(Refusal("You have mastered that"))
                    }
                    Prize::Cargo => Ok(0),
                }
            }
        }
    }

    /// The price, if the move is legal.
    pub(super) fn check_move(&self, play: Move) -> Result<u32, Refusal> {
        let merchant = self.merchants[self.mover].as_ref().ok_or(Refusal("The game has not been set up"))?;
        let price = self.price(merchant, play)?;
        Refusal::unless(self.actions > 0 || play == Move::EndTurn, "You have no actions left")?;
        Refusal::unless(price <= merchant.coins, "You have too few coins")?;
        Ok(price)
    }

    pub(super) fn make_move(&mut self, play: Move, dice: &mut Dice) -> Result<Finality, Refusal> {
        if let (Move::SetUp(players), 0) = (play, self.round) {
            return self.set_up(players, dice);
        }
        let price = self.check_move(play)?;
        self.change(self.mover, |merchant| merchant.coins -= price);
        match play {
            Move::Place { road, post } => {
                if let Some(rival) = self.posts[road][post].replace(self.mover as u8) {
                    self.change(rival.into(), |rival| rival.coins += price - PLACING_PRICE);
                }
            }
            Move::Claim { road, prize } => self.claim(road, prize),
            Move::Trade => self.change(self.mover, |merchant| merchant.coins += merchant.value(Ability::Ledgers)),
            Move::EndTurn | Move::SetUp(_) => {
                self.last = Some((self.mover, play));
                self.next_turn(dice);
                return Ok(Finality::EndsTurn);
            }
        }
        self.actions -= 1;
        self.last = Some((self.mover, play));
        Ok(Finality::Undoable)
    }

    fn set_up(&mut self, players: [Option<Player>; SEATS], dice: &mut Dice) -> Result<Finality, Refusal> {
        let mut seated =
            Vec::from_iter(players.into_iter().enumerate().filter_map(|(seat, player)| Some((seat, player?))));
        Refusal::unless(seated.len() >= 2, "It takes two or more")?;
        let first = dice.roll(seated.len());
        seated.rotate_left(first);
        // In a crowd, whoever comes later finds the best roads taken, so each starts a point ahead of the last.
        for (&(seat, player), place) in seated.iter().zip(0..) {
            let renown = if seated.len() > 2 { place } else { 0 };
            self.merchants[seat] = Some(Merchant { player, coins: STARTING_COINS, renown, levels: [0; 3] });
        }
        self.first = seated[0].0;
        self.round = 1;
        self.begin_turn(self.first, dice);
        Ok(Finality::Final)
    }

    fn claim(&mut self, road: usize, prize: Prize) {
        self.posts[road].fill(None);
        let plots_at_ends = ROADS[road].ends.map(|city| self.plots[city as usize]);
        for owner in plots_at_ends.into_iter().flatten().flatten() {
            self.change(owner.into(), |owner| owner.coins += 1);
        }
        let has_fair = self.fairs.iter_mut().any(|fair| fair.take_if(|at| usize::from(*at) == road).is_some());
        self.change(self.mover, |merchant| {
            merchant.renown += ROADS[road].posts as u32 + FAIR_RENOWN * u32::from(has_fair)
        });
        match prize {
            Prize::Office(city) => {
                let free = self.plots[city as usize].iter_mut().find(|plot| plot.is_none());
                if let Some(plot) = free {
                    *plot = Some(self.mover as u8);
                }
            }
            Prize::Lesson(city) => {
                if let Some(ability) = city.teaches() {
                    self.change(self.mover, |merchant| merchant.levels[ability as usize] += 1);
                }
            }
            Prize::Cargo => self.change(self.mover, |merchant| merchant.coins += cargo(road)),
        }
    }

    fn next_turn(&mut self, dice: &mut Dice) {
        let mut clockwise = (1..=SEATS).map(|step| (self.mover + step) % SEATS);
        let next = clockwise.find(|&seat| self.merchants[seat].is_some()).unwrap_or(self.first);
        self.round += u32::from(next == self.first);
        if self.round <= ROUNDS {
            self.begin_turn(next, dice);
        }
    }

    /// New fairs are drawn only here, so that no action reveals a secret and every action can be undone.
    fn begin_turn(&mut self, seat: usize, dice: &mut Dice) {
        self.mover = seat;
        self.actions = self.merchants[seat].map_or(0, |merchant| merchant.value(Ability::Horses));
        for fair in 0..self.fairs.len() {
            if self.fairs[fair].is_none() {
                let is_quiet =
                    |&road: &u8| !self.fairs.contains(&Some(road)) && self.posts[usize::from(road)] == [None; 4];
                let quiet = (0..ROADS.len() as u8).filter(is_quiet);
                self.fairs[fair] = quiet.clone().nth(dice.roll(quiet.count()));
            }
        }
    }

    fn change(&mut self, seat: usize, change: impl FnOnce(&mut Merchant)) {
        if let Some(merchant) = &mut self.merchants[seat] {
            change(merchant);
        }
    }
}
