"""The baselines of `kernels`: for each model, the numba loop that one would write for it alone.

Each takes the model's own parameters as one row, the table of cues, and one run, and gives the run's log loss.
They check nothing, have no decision stage, and assume feedback and an answer on every trial.
"""

from math import exp, log, sqrt

import numba
import numpy as np

compiled = numba.njit(fastmath=True, error_model="numpy")
inlined = numba.njit(fastmath=True, error_model="numpy", inline="always")


@inlined
def surprise(chance, answer):
    return -log(max(chance if answer else 1 - chance, 1e-9))


@inlined
def logistic(x):
    return 1 / (1 + exp(-x))


@compiled
def likeness(per_cue, cues):
    table = np.ones((len(cues), len(cues)))
    for a in range(len(cues)):
        for b in range(len(cues)):
            for i in range(cues.shape[1]):
                table[a, b] *= per_cue if cues[a, i] != cues[b, i] else 1.0
    return table


def network(code, least_squares=False):
    @compiled
    def loss_of(p, cues, patterns, outcomes, answers):
        units = code(p, cues)
        w, loss = np.zeros(units.shape[1]), 0.0
        for t, x in enumerate(patterns):
            total = 0.0
            for j in range(len(w)):
                total += w[j] * units[x, j]
            chance = logistic(p[1] * total if least_squares else total)
            loss += surprise(chance, answers[t])
            change = p[0] * (2 * outcomes[t] - 1 - total if least_squares else outcomes[t] - chance)
            for j in range(len(w)):
                w[j] += change * units[x, j]
        return loss

    return loss_of


@compiled
def with_constant(p, cues):
    return np.hstack((np.ones((len(cues), 1)), cues))


@compiled
def with_blank(p, cues):
    return np.hstack((cues, np.eye(len(cues), 1)))


@compiled
def with_absences(p, cues):
    return np.hstack((cues, 1 - cues))


@compiled
def exemplar(p, cues, patterns, outcomes, answers):
    w, loss = np.zeros(len(cues)), 0.0
    for t, x in enumerate(patterns):
        chance = logistic(w[x])
        loss += surprise(chance, answers[t])
        w[x] += p[0] * (outcomes[t] - chance)
    return loss


def bayes(has_prior):
    @compiled
    def loss_of(p, cues, patterns, outcomes, answers):
        n, kappa, loss = cues.shape[1], p[0] if has_prior else 1e-9, 0.0
        seen, together = np.zeros(2), np.zeros((2, n, 2))
        for t, x in enumerate(patterns):
            r0, r1 = seen[0] + kappa, seen[1] + kappa
            for i in range(n):
                r0 *= (together[0, i, int(cues[x, i])] + kappa) / (seen[0] + 2 * kappa)
                r1 *= (together[1, i, int(cues[x, i])] + kappa) / (seen[1] + 2 * kappa)
            loss += surprise(r1 / (r0 + r1), answers[t])
            seen[outcomes[t]] += 1
            for i in range(n):
                together[outcomes[t], i, int(cues[x, i])] += 1
        return loss

    return loss_of


@compiled
def context(p, cues, patterns, outcomes, answers):
    votes, stored, loss = likeness(p[0], cues), np.zeros((2, len(cues))), 0.0
    for t, x in enumerate(patterns):
        r0 = r1 = 0.0
        for m in range(len(cues)):
            r0 += stored[0, m] * votes[x, m]
            r1 += stored[1, m] * votes[x, m]
        loss += surprise(r1 / (r0 + r1) if t else 0.5, answers[t])
        stored[outcomes[t], x] += 1
    return loss


@compiled
def kalman(p, cues, patterns, outcomes, answers):
    units, size, loss = with_constant(p, cues), cues.shape[1] + 1, 0.0
    w, s, covariance = np.zeros(size), np.zeros(size), p[1] * np.eye(size)
    for t, x in enumerate(patterns):
        total = spread = 0.0
        for i in range(size):
            covariance[i, i] += p[0]
            own = 0.0
            for j in range(size):
                own += covariance[i, j] * units[x, j]
            s[i], total, spread = own, total + w[i] * units[x, i], spread + own * units[x, i]
        chance = logistic(total)
        loss += surprise(chance, answers[t])
        v = chance * (1 - chance)
        gain = 1 / (1 + v * spread)
        for i in range(size):
            w[i] += s[i] * (outcomes[t] - chance) * gain
            for j in range(size):
                covariance[i, j] -= v * gain * s[i] * s[j]
    return loss


@compiled
def prototype(p, cues, patterns, outcomes, answers):
    n, loss = cues.shape[1], 0.0
    seen, means, logs, bias = np.zeros(2), np.full((2, n), 0.5), np.log(p[:n]), log(p[n] / (1 - p[n]))
    for t, x in enumerate(patterns):
        total, d = bias, outcomes[t]
        for i in range(n):
            total += logs[i] * (abs(cues[x, i] - means[1, i]) - abs(cues[x, i] - means[0, i]))
        loss += surprise(logistic(total), answers[t])
        seen[d] += 1
        for i in range(n):
            means[d, i] += (cues[x, i] - means[d, i]) / seen[d]
    return loss


@compiled
def signed_features(cues):
    """Each feature's ±1 on each pattern (rows). A feature is numbered as the pattern of its cues."""
    table = np.ones((len(cues), len(cues)))
    for x in range(len(cues)):
        for f in range(len(cues)):
            for i in range(cues.shape[1]):
                table[x, f] *= 2 * cues[x, i] - 1 if cues[f, i] else 1.0
    return table


@compiled
def mixture(p, cues, patterns, outcomes, answers):
    beta, ratio, size, gamma, loss = p[0], p[1], len(cues), 0.0, 0.0
    by_order = np.argsort(cues.sum(axis=1) * size - np.arange(size))[1:]
    h = p[2 : 2 * size].reshape(2, size - 1) @ np.ascontiguousarray(signed_features(cues)[:, by_order].T)
    likelihood = np.empty((2, size))
    for t, x in enumerate(patterns):
        for k in range(2):
            squares = total = 0.0
            for y in range(size):
                squares += h[k, y] ** 2
            shrink = sqrt(size / squares)
            for y in range(size):
                h[k, y] *= shrink
                likelihood[k, y] = exp(beta * h[k, y])
                total += likelihood[k, y]
            for y in range(size):
                likelihood[k, y] /= total
        chance = 1 / (1 + likelihood[0, x] / likelihood[1, x] * exp(-gamma))
        loss += surprise(chance, answers[t])
        gamma += ratio * beta * (outcomes[t] - chance)
        for k in range(2):
            amount = (2 * k - 1) * size * ratio * (outcomes[t] - chance)
            for y in range(size):
                h[k, y] -= amount * likelihood[k, y]
            h[k, x] += amount
    return loss


@compiled
def alcove_attention(p, cues, patterns, outcomes, answers):
    (c, phi, rate, attention_rate), (size, n), loss = p[:4], cues.shape, 0.0
    attention, factors, w, s = np.full(n, 1 / n), np.empty(n), np.zeros(size), np.empty(size)
    for t, x in enumerate(patterns):
        for i in range(n):
            factors[i] = exp(-c * attention[i])
        output, sign = 0.0, 2.0 * outcomes[t] - 1
        for j in range(size):
            own = 1.0
            for i in range(n):
                own *= factors[i] if cues[j, i] != cues[x, i] else 1.0
            s[j], output = own, output + w[j] * own
        loss += surprise(logistic(2 * phi * output), answers[t])
        error = sign * max(1 - sign * output, 0.0)
        for i in range(n):
            pull = 0.0
            for j in range(size):
                pull += w[j] * s[j] * abs(cues[j, i] - cues[x, i])
            attention[i] = max(attention[i] - attention_rate * c * 2 * error * pull, 0.0)
        for j in range(size):
            w[j] += rate * error * s[j]
    return loss


@inlined
def winning_cluster(x, position, used, tuning, share, competition, activation):
    winner, best, rivals = 0, -1.0, 0.0
    for j in range(used):
        total = 0.0
        for i in range(len(x)):
            total += share[i] * exp(-tuning[i] * abs(x[i] - position[j, i]))
        activation[j] = total
        if total > best + 1e-10 * abs(best):
            winner, best = j, total
    for j in range(used):
        rivals += (activation[j] / best) ** competition
    return winner, best / rivals if used else 0.0


@compiled
def sustain(p, cues, patterns, outcomes, answers):
    (focus, competition, consistency, rate), n, room = p[:4], cues.shape[1], 4 * len(cues) + 32
    position, label, w, activation = np.zeros((room, n)), np.zeros(room), np.zeros((room, 2)), np.zeros(room)
    tuning, share, used, loss = np.ones(n), np.empty(n), 0, 0.0
    for t in range(len(patterns)):
        x, d = cues[patterns[t]], outcomes[t]
        for i in range(n):
            share[i] = tuning[i] ** focus
        share /= share.sum()
        winner, strength = winning_cluster(x, position, used, tuning, share, competition, activation)
        right, wrong = w[winner, d] * strength, w[winner, 1 - d] * strength
        loss += surprise(logistic(consistency * (2 * d - 1) * (right - wrong)), answers[t])
        if right <= wrong:
            for j in range(used):
                away = abs(label[j] - d)
                for i in range(n):
                    away += abs(x[i] - position[j, i])
                if away == 0:
                    winner, strength = j, strength * (j == winner)
                    break
            else:
                if used < room:
                    position[used], label[used], used = x, d, used + 1
                winner, strength = winning_cluster(x, position, used, tuning, share, competition, activation)
        for i in range(n):
            gap = x[i] - position[winner, i]
            position[winner, i] += rate * gap
            tuning[i] += rate * exp(-tuning[i] * abs(gap)) * (1 - tuning[i] * abs(gap))
        w[winner, d] += rate * max(1 - right, 0.0) * strength
        w[winner, 1 - d] += rate * min(-wrong, 0.0) * strength
    return loss


@inlined
def answer_in_states(chance, says, slip, answer):
    """The chance of answer 1 in a hidden-state model. `chance` is then weighed by the answer."""
    expected = total = 0.0
    for k in range(len(says)):
        expected += chance[k] * says[k]
        chance[k] *= slip / 2 + (1 - slip) * (says[k] if answer else 1 - says[k])
        total += chance[k]
    for k in range(len(says)):
        chance[k] /= total
    return slip / 2 + (1 - slip) * expected


@compiled
def hypothesis_testing(p, cues, patterns, outcomes, answers):
    (redraw, complexity, memory, slip), loss = p[:4], 0.0
    features, drawn = signed_features(cues)[:, 1:], complexity ** cues[1:].sum(axis=1)
    says = np.hstack((np.full((len(cues), 1), 0.5), 0.5 + features / 2, 0.5 - features / 2))
    drawn *= (1 - memory) / (2 * drawn.sum())
    fresh = np.concatenate((np.full(1, memory), drawn, drawn))
    chance = fresh.copy()
    for t, x in enumerate(patterns):
        loss += surprise(answer_in_states(chance, says[x], slip, answers[t]), answers[t])
        given_up = 0.0
        for k in range(len(chance)):
            leaving = chance[k] * redraw * (says[x, k] == 1 - outcomes[t])
            chance[k] -= leaving
            given_up += leaving
        for k in range(len(chance)):
            chance[k] += given_up * fresh[k]
        says[x, 0] = outcomes[t]
    return loss


@compiled
def strategies(p, cues, patterns, outcomes, answers):
    (switch, slip), n, loss = p[:2], cues.shape[1], 0.0
    fresh, shown = np.concatenate((np.full(3, 0.25), np.full(n, 0.25 / n))), cues.sum(axis=1)
    chance, says = fresh.copy(), np.full(3 + n, 0.5)
    seen, together, balance = np.zeros(2), np.zeros((n, 2, 2)), np.zeros(len(cues))
    for t, x in enumerate(patterns):
        r0, r1 = seen[0] + 1, seen[1] + 1
        for i in range(n):
            with_0, with_1 = together[i, int(cues[x, i]), 0], together[i, int(cues[x, i]), 1]
            says[3 + i] = 0.5 + np.sign(with_1 - with_0) / 2
            r0, r1 = r0 * ((with_0 + 1) * (seen[1] + 2)), r1 * ((with_1 + 1) * (seen[0] + 2))
            together[i, int(cues[x, i]), outcomes[t]] += 1
        says[1], says[2] = 0.5 + np.sign(balance[x]) / 2 * (shown[x] == 1), 0.5 + np.sign(r1 - r0) / 2
        loss += surprise(answer_in_states(chance, says, slip, answers[t]), answers[t])
        seen[outcomes[t]] += 1
        balance[x] += 2 * outcomes[t] - 1
        for k in range(len(chance)):
            chance[k] += switch * (fresh[k] - chance[k])
    return loss


@compiled
def adaptive(p, cues, patterns, outcomes, answers):
    rate, c, trust, boldness, confidence_rate, habit_rate, habit_c, cue_rate, fade, repeat, follow, recency = p[:12]
    s, habit_s, signs = likeness(exp(-c), cues), likeness(exp(-habit_c), cues), 2 * cues - 1
    w, v, u = np.zeros(len(cues)), np.zeros(len(cues)), np.zeros(cues.shape[1])
    confidence = last_answer = last_outcome = loss = 0.0
    for t, x in enumerate(patterns):
        evidence = pull = 0.0
        for j in range(len(w)):
            evidence += w[j] * s[x, j]
            pull += v[j] * habit_s[x, j]
        for i in range(len(u)):
            pull += u[i] * signs[x, i]
        pull += repeat * last_answer + (follow + recency * s[x, patterns[t - 1]]) * last_outcome
        chance = logistic(trust * (1 + boldness * confidence) * evidence + pull)
        loss += surprise(chance, answers[t])
        unexpected, change = answers[t] - chance, rate * (outcomes[t] - logistic(evidence))
        for j in range(len(w)):
            v[j] = (1 - fade) * v[j] + habit_rate * unexpected * habit_s[x, j]
            w[j] += change * s[x, j]
        for i in range(len(u)):
            u[i] = (1 - fade) * u[i] + cue_rate * unexpected * signs[x, i]
        last_answer, last_outcome = 2.0 * answers[t] - 1, 2.0 * outcomes[t] - 1
        confidence += confidence_rate * (last_answer * last_outcome - confidence)
    return loss


LOOPS = {
    "bayes": bayes(has_prior=False),
    "bayes_prior": bayes(has_prior=True),
    "flmp": network(with_absences),
    "cmp": network(with_constant),
    "alcove": network(compiled(lambda p, cues: likeness(exp(-p[1]), cues))),
    "gluck_bower": network(compiled(lambda p, cues: cues), least_squares=True),
    "estes_network": network(with_blank, least_squares=True),
    "estes_duplex": network(with_absences, least_squares=True),
} | {
    loop.__name__: loop
    for loop in (
        exemplar, context, kalman, prototype, mixture, alcove_attention, sustain, hypothesis_testing, strategies,
        adaptive,
    )
}  # fmt: skip
