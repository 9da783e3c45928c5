"""Keeps one live run to the clock of another, in a game whose clock runs by itself.

The run that opens a menu, saves or first plays another game is the leader. Its extra keys take
frames, and the game may tick during them. It may also come out with its frames and ticks in another
phase, so that a frame has no tick where the other run's has one. The same keys at the same frames
would then reach the two games at different ticks.

So the leader is played first, frame by frame as usual. The follower then idles wherever the leader
pressed extra keys, and from there on runs each frame only as far as the leader's clock went.
"""

from ..checks.plan import Plan
from ..drivers.session import Session
from ..model.keys import IDLE_KEY
from ..model.moment import START, Moment
from ..model.observation import number_in
from ..model.outcome import Transcript
from ..model.step import LOOK, Change, Hold, Step, press
from ..model.ticks import as_holds

USUAL_FRAME_MS = 16
# The next two are chosen by judgement.
START_FRAMES = 8  # A new game that follows another may have run on by this many frames.
# A clock that stands still for fewer frames than this may merely be slow. Otherwise it is paused.
SLOWEST_TICK = 30
OUT_OF_STEP = "two ticks fell into one frame, so a key could not reach both runs at the same tick"
PAUSED = "the extra keys came while the game was paused, where they may rightly do something else"


class OutOfStep(Exception):
    """A run can no longer be held against the other. That is no fault of the game's."""


def _detours(plan: Plan) -> list[Moment]:
    """Returns the moments just after a plan's extra keys."""
    late = [Moment(count, late=True) for count in sorted({*plan.extra_steps, *plan.actions})]
    return [START, *late] if plan.earlier else late


def moments_of(plan: Plan) -> set[Moment]:
    """Returns the moments at which a leader must take checkpoints."""
    return {*map(Moment, range(len(plan.steps) + 1)), *_detours(plan)}


class Follower:
    def __init__(self, leader: Plan, led: Transcript) -> None:
        self._real_time = leader.game.real_time
        self._clocks = [capture.clock for capture in led.captures]
        frames = {moment: number_in(own, "step") for moment, own in led.checkpoints.items()}
        # The leader's last frame before each moment.
        self._frame_at = {
            moment: frame
            for moment, frame in frames.items()
            if frame is not None and frame < len(self._clocks)
        }
        self._detours = {*_detours(leader)} & self._frame_at.keys()
        self._first = min(self._detours, default=None)
        self.moments = moments_of(leader)
        self._most_ticks = max(self._ticks_in_frames(), default=1) or 1  # In one frame.
        self._by_time = leader.game.traits.ticks_by_time
        # Frames so short that none holds two ticks, and that a tick leaves time for one more.
        self._frame_ms = max(1, USUAL_FRAME_MS // (self._most_ticks + 1)) if self._by_time else 0
        self._was_paused = False  # Before the last extra keys, and ever since.
        self._clock = 0  # The follower's own, from its first catching up.

    def _frames_of(self, moment: Moment) -> range:
        """Returns the leader's frames for the step that ends at `moment`."""
        start = self._frame_at.get(moment.earlier, self._frame_at.get(Moment(moment.steps - 1)))
        if start is None or moment not in self._frame_at:
            return range(0)
        return range(start + 1, self._frame_at[moment] + 1)

    def _ticks_in_frames(self) -> list[int]:
        """A step's first frame is left out, since its keys may make the clock leap."""
        steps = (moment for moment in self._frame_at if moment.steps and not moment.late)
        frames = (frame for moment in steps for frame in self._frames_of(moment)[1:])
        return [max(0, self._clocks[frame] - self._clocks[frame - 1]) for frame in frames]

    # Idling where the leader pressed its extra keys.

    def must_catch_up(self, moment: Moment) -> bool:
        return moment in self._detours

    def catch_up(self, session: Session, moment: Moment) -> None:
        """A clock that is farther off than those keys can explain is left for the comparison."""
        frame = self._frame_at[moment]
        spent = frame - self._frame_at.get(moment.earlier, 0) if moment.late else START_FRAMES
        self._clock = number_in(session.checkpoint(), "turn") or 0
        if before := self._frames_of(Moment(moment.steps)):
            self._was_paused = self._clocks[before[-1]] == self._clocks[before[-1] - 1]
        # Whatever its rate, a game with a fixed time step now and then has one tick more.
        if 0 < self._clocks[frame] - self._clock <= spent * self._most_ticks + 1:
            self._run_to(session, self._clocks[frame], (), spent + SLOWEST_TICK)
            self._require_in_step(self._clocks[frame])

    # Taking a step.

    def guides(self, moment: Moment) -> bool:
        """Until the leader's first extra keys, the same frames give the same ticks."""
        return self._first is not None and self._first < moment and bool(self._frames_of(moment))

    def take(self, session: Session, step: Step, moment: Moment) -> None:
        frames, before = self._frames_of(moment), self._clock
        if self._real_time:
            inputs = [
                hold.changes if tick == 0 else ()
                for hold in as_holds(step)
                for tick in range(hold.ticks)
            ]
            for frame, changes in zip(frames, inputs):
                self._imitate(session, frame, changes)
        else:
            self._send(session, step)
        self._require_in_step(self._clocks[frames[-1]])
        self._was_paused &= self._clock == before

    def _imitate(self, session: Session, frame: int, changes: tuple[Change, ...]) -> None:
        before, after = self._clocks[frame - 1], self._clocks[frame]
        if after < before:  # A new game or level, at which the clock starts again.
            for _ in range(SLOWEST_TICK):
                self._send(session, Hold(changes, 1, self._frame_ms))
                changes = ()
                if self._clock < before:
                    break
            self._run_to(session, after, (), SLOWEST_TICK)
        elif self._clock < after:
            self._run_to(session, after, changes, SLOWEST_TICK)
        elif self._clock == after and not self._is_between_ticks(frame):
            self._send(session, Hold(changes, 1))
        elif changes:  # A whole frame might tick, so the keys come in a very short one.
            self._send(session, Hold(changes, 1, ms=1))

    def _is_between_ticks(self, frame: int) -> bool:
        """Whether the leader's clock is only waiting for its time, and is not paused."""
        later = self._clocks[min(frame + SLOWEST_TICK, len(self._clocks) - 1)]
        return self._by_time and self._clocks[frame] != later

    def _run_to(self, session: Session, clock: int, changes: tuple[Change, ...], most: int) -> None:
        """`most` is the time allowed, in usual frames."""
        for _ in range(most * (self._most_ticks + 1)):
            if self._clock >= clock:
                return
            idle: Step = Hold(changes, 1, self._frame_ms) if self._real_time else press(IDLE_KEY)
            self._send(session, idle)
            changes = ()

    def _send(self, session: Session, step: Step) -> None:
        self._clock = number_in(session.apply([step, LOOK]).checkpoints[0], "turn") or 0

    def _require_in_step(self, clock: int) -> None:
        """In a terminal each key comes with its pause, so a follower may also fall behind."""
        ahead = self._clock - clock
        if ahead and self._was_paused:
            raise OutOfStep(PAUSED)
        if 0 < (ahead if self._real_time else abs(ahead)) <= self._most_ticks + 1:
            raise OutOfStep(OUT_OF_STEP)
