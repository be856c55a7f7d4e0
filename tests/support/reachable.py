"""A plain search, to compare the engine's with."""


def reachable(starts, successors):
    """Each state with its distance from a start."""
    depths = dict.fromkeys(starts, 0)
    queue = list(depths)
    for state in queue:
        for following in successors(state):
            if following not in depths:
                depths[following] = depths[state] + 1
                queue.append(following)
    return depths


def put(values, index, value):
    return (*values[:index], value, *values[index + 1 :])
