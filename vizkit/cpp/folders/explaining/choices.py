"""Out of all that a tiler compared, the few comparisons that chose its key."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vizkit.cpp.folders.explaining import names
from vizkit.cpp.folders.explaining.events import Event, Verdict
from vizkit.cpp.folders.explaining.sites import Decision, Given, Joined, Switch, Test
from vizkit.cpp.folders.results import Place

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Step(NamedTuple):
    """A line of the tiler, and what it found: `width <= room` and `20,000 > 16,360`."""

    place: Place
    source: str
    found: str


def comparisons(events: Sequence[Event]) -> list[Step]:
    """In the order in which they ran. A line that found the same several times is told once."""
    decisions = [event for event in events if isinstance(event.site, Decision | Switch) and event.tested]
    chosen = [event for event in decisions if event.verdict == Verdict.OTHER_KEY]
    for value in _values_in_key(events):
        chosen += _untestable_around(value, decisions)
    chosen += _untestable_beside(_values_in_key(events), decisions)
    chosen = list(dict.fromkeys(chosen))
    told = [each for decision in chosen for each in _grounds(decision, chosen, events)]
    return list(dict.fromkeys(map(_step, sorted(told, key=lambda event: event.tested or event.began))))


def key_steps(events: Sequence[Event]) -> list[Step]:
    """The statements whose values went into the key, less those that only hand a value on."""
    steps = []
    for event in _values_in_key(events):
        site = event.site
        assert isinstance(site, Given)
        is_computed_key = names.names_a_key(site.target) and not site.is_variable
        if event.left in ("true", "false") and site.target == "return":
            continue  # an answer such as IsCapable's
        if site.text and (site.is_constant or is_computed_key or (site.target == "return" and not site.is_variable)):
            steps.append(Step(site.place, site.text, event.left or ""))
    return list(dict.fromkeys(steps))


def _values_in_key(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if isinstance(event.site, Given) and event.verdict == Verdict.OTHER_KEY]


def _untestable_around(value: Event, decisions: Sequence[Event]) -> Iterator[Event]:
    """The other way of a decision may refuse or crash. It counts still, if the way taken gave a part of the key."""
    around = [each for each in reversed(decisions) if each.tested < value.began < each.ended]
    for depth, decision in enumerate(around):
        has_other_way = not isinstance(decision.site, Decision) or decision.site.has_else
        if decision.verdict == Verdict.FAILED and (has_other_way or depth == 0):
            yield decision


def _untestable_beside(values: Sequence[Event], decisions: Sequence[Event]) -> Iterator[Event]:
    """Likewise if the way that was not taken would have replaced a part of the key."""
    for decision in decisions:
        if decision.verdict == Verdict.FAILED and isinstance(decision.site, Decision):
            earlier = (value.site for value in values if value.began < decision.began)
            if any(isinstance(site, Given) and site.target in decision.site.assigns for site in earlier):
                yield decision


def _is_constant(value: Event) -> bool:
    return isinstance(value.site, Given) and value.site.is_constant


def _grounds(decision: Event, chosen: Sequence[Event], events: Sequence[Event]) -> list[Event]:
    """The tests that settled a decision. One that only reads what an earlier decision found gives way to that."""
    if not isinstance(decision.site, Decision):
        return [] if _reads_choice(decision, chosen, events) else [decision]
    inside = [event for event in events if decision.began < event.began < decision.tested]
    grounds = []
    for test in _settling(decision.site.condition, {event.site.number: event for event in inside}):
        if origin := _origin(test, decision, events):
            grounds += _grounds(origin, chosen, events)
        elif _is_precaution(test, decision.site):
            continue
        elif not _reads_choice(test, chosen, events) and not _sums_up(test, inside, chosen):
            grounds.append(test)
    return grounds


def _is_precaution(test: Event, decision: Decision) -> bool:
    """Whether it found what it expects, such as a pointer that is not null, and no flag was made of that."""
    if not isinstance(test.site, Test) or test.site.expected is None or test.site.expected != test.outcome:
        return False
    return not any(map(names.names_a_flag, (decision.target, *decision.assigns)))


def _settling(condition: Joined | Test, ran: dict[int, Event]) -> list[Event]:
    """A true && needs all its parts, and a false one only the part at which it stopped. For || it is the reverse."""
    if isinstance(condition, Test):
        return [ran[condition.number]] if condition.number in ran else []
    parts = [part for part in condition.parts if _settling(part, ran)]
    if parts and condition.operator != "!" and _outcome(condition, ran) == (condition.operator == "||"):
        parts = parts[-1:]
    return [test for part in parts for test in _settling(part, ran)]


def _outcome(condition: Joined | Test, ran: dict[int, Event]) -> bool:
    if isinstance(condition, Test):
        return condition.number in ran and bool(ran[condition.number].outcome)
    outcomes = [_outcome(part, ran) for part in condition.parts]
    return {"&&": all(outcomes), "||": any(outcomes), "!": not outcomes[0]}[condition.operator]


def _origin(test: Event, decision: Event, events: Sequence[Event]) -> Event | None:
    """For a flag, the condition that was last assigned to it, if it still holds that value."""
    if not isinstance(test.site, Test) or test.site.operator or not test.site.name:
        return None
    for event in reversed(events):
        if event.began < decision.began and isinstance(event.site, Decision) and event.site.target == test.site.name:
            return event if event.outcome == test.outcome else None
    return None


def _reads_choice(test: Event, chosen: Sequence[Event], events: Sequence[Event]) -> bool:
    """Whether it looks at a variable that holds a constant which an earlier chosen decision settled."""
    name = test.site.name if isinstance(test.site, Test | Switch) else ""
    given = [e for e in events if e.began < test.began and isinstance(e.site, Given) and e.site.target == name]
    if not name or not given or not _is_constant(given[-1]):
        return False
    earlier = [each for each in chosen if given[-1].began < each.ended < test.began]
    return any(each.tested < given[-1].began or name in getattr(each.site, "assigns", ()) for each in earlier)


def _sums_up(test: Event, inside: Sequence[Event], chosen: Sequence[Event]) -> bool:
    """Whether it is a call such as `FitsInUb(x)`, inside which a chosen decision was made."""
    if not isinstance(test.site, Test) or test.site.operator:
        return False
    for event in reversed([each for each in inside if each.began < test.began]):
        if event in chosen:
            return True
        if isinstance(event.site, Test) and event.site.place == test.site.place:
            break
    return False


def _step(event: Event) -> Step:
    site, truth = event.site, "true" if event.outcome else "false"
    if isinstance(site, Switch):
        label = f"case {site.labels[event.outcome]}" if event.outcome < len(site.labels) else "no case matches"
        names_value = label.endswith((f"::{event.left}", f" {event.left}"))
        return Step(site.place, site.text, label if names_value else f"{event.left}: {label}")
    if not isinstance(site, Test) or not site.operator or event.left is None or event.right is None:
        return Step(site.place, site.text, truth)
    if "nan" in (event.left, event.right):  # neither a relation nor its opposite holds
        return Step(site.place, site.text, f"{truth}, for {event.left} and {event.right}")
    relation = site.operator if event.outcome else _OPPOSITES[site.operator]
    return Step(site.place, site.text, f"{event.left} {relation} {event.right}")
