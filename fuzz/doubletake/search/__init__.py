"""Searches a game for new positions, knowing neither its keys nor the names of its variables.

The search repeats four steps (`loop`, where to start reading):

  1. Pick an entry of the corpus (`corpus`). An entry is a route of steps from a seed (`routes`).
  2. Return to it, by a snapshot if there is one, or else by playing the route again (`returning`).
  3. Play a short burst of moves: `keys` in a game that waits for its player, or `controls` that
     are held in real time. Both learn which moves do something (`action_values`).
  4. Keep every position that shows a new feature.

A feature is code that has not run before, a new screen, or a new pair of progress and place.
`keeping` picks those out. `numbers` sorts the game's numbers by how they behave, and `steering`
finds those of its place. In real time, `edges` says which places are worth a burst.

Where keys are pressed, a burst may begin with a guide's moves in place of random ones. `touring`
walks a map that is drawn in characters, which `terrain` learns to read. `shortcuts` shortens the
way to a known place, and `obstacles` uses tools against walls. At a question, `offers` reads the
keys that the screen suggests.

`signs` judges whether a terminal game was played at all. `walking` takes in a route that a person
has played, and `furthest` ranks the routes.

A search plays ahead of a case, in processes of its own. The case then plays one of its routes from
the start, so no verdict rests on a snapshot. What a search has learnt is an `island`, which a later
case takes over.

The explorer of a ported game has a search of its own (`exploring`), which steps many games with
each request (`lanes`). Its corpus is the archive in bots/.

Unless its comment says otherwise, every weight and limit here was chosen by judgement, and tried on
the games of the search's benchmarks in docs/benchmarks.md.
"""
