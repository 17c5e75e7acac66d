//! Trees and animals.

use glam::Vec2;
use tabletide_rules::sandbox::Species::{Broadleaf, Conifer, Fish, Goat, Sheep};

use super::sandbox;
use crate::game_rig::GameRig;

#[test]
fn each_species_lives_at_its_own_height_and_leaves_when_the_sea_covers_it() {
    let slope = |place: Vec2| 0.16 * place.x - 40.0;
    let mut rig = GameRig::on_sand(sandbox(), slope);
    rig.game.land.pinned_sea_mm = Some(0.0);
    rig.run(8.0);
    let life = rig.game.nature.life.as_ref().unwrap();
    for (species, heights_mm) in
        [(Fish, -40.0..0.0), (Sheep, 0.0..50.0), (Broadleaf, 0.0..50.0), (Conifer, 40.0..90.0), (Goat, 70.0..120.0)]
    {
        let mut own = life.trees.iter().chain(&life.animals).filter(|it| it.species == species && it.presence > 0.5);
        assert!(life.count(species) > 1 && own.all(|it| heights_mm.contains(&slope(it.position))), "{species:?}");
    }
    rig.game.land.pinned_sea_mm = Some(200.0);
    rig.run(3.0);
    let life = rig.game.nature.life.as_ref().unwrap();
    assert_eq!(
        [Fish, Sheep, Goat, Broadleaf, Conifer].map(|species| life.count(species) > 0),
        [true, false, false, false, false]
    );
}
