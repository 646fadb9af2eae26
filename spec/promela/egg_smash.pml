/*
 * Egg Smash for Spin: a second opinion, written from the description of the rules and not from
 * the Python model, so that a misreading made there is not simply repeated here.
 *
 * Every move, and every single card drawn, is one d_step, so Spin stores game states and nothing
 * between them. A deadlock is an invalid end state.
 *
 * benchmarks/promela.py writes options.pml for a profile. It defines:
 *   PLAYERS, TARGET      the table
 *   GUESS_REWARD, ...    each other house rule
 *   CHICKEN_CARDS, ...   the deck
 *   PAYOUT, ...          each question as one of its readings, and each reading as a number
 *   TRACK_CARDS          1, or 0 for a pile that never runs down
 *   MOST_POINTS          where overtime is cut off
 *   MULTI_CORE           1 for a search on several cores
 */

#include "options.pml"

#define CHICKEN 0
#define DUCK    1
#define QUAIL   2
#define OSTRICH 3
#define RAINBOW 4
#define ROTTEN  5
#define UNLUCKY 6
#define KINDS   7
#define NOTHING 7
#define NOBODY  PLAYERS

#define right(s)    (((s) + 1) % PLAYERS)
#define ordinary(e) ((e) <= OSTRICH)
#define eggs_in(h)  (h[CHICKEN] + h[DUCK] + h[QUAIL] + h[OSTRICH] + h[RAINBOW] + h[ROTTEN])

mtype = { between_rounds, dealing, proposing, responding, swapping, over, stuck };

mtype phase = between_rounds;
byte hammer = 0, turn = NOBODY, proposal = NOTHING;
byte opener = NOBODY, agreer = NOBODY, earlier_agreer = NOBODY, unlucky_before = NOBODY;
byte score[PLAYERS];
byte worn[PLAYERS] = NOTHING, face_down[PLAYERS] = NOTHING, revealed[PLAYERS] = NOTHING;
bool out[PLAYERS], swapped[PLAYERS], tied[PLAYERS], won[PLAYERS], overtime;
byte pile[KINDS], used[KINDS];
#if USED_CARDS == SWAPPED_UNSEEN
byte unseen[KINDS]; /* of the used cards, those that were swapped away and still lie face down */
#endif

/* Scratch values are no part of a state. Spin's multi-core searches cannot hide them. */
#if MULTI_CORE
byte i, top, leaders, arrivals;
#define wipe_scratch i = 0; top = 0; leaders = 0; arrivals = 0
#else
hidden byte i, top, leaders, arrivals;
#define wipe_scratch skip
#endif

inline halt(how) {
  phase = how; turn = NOBODY
}

/* ---- Cards ---- */

/* A pile that never runs down needs no note of the cards that would go back into it. */
#define noted(value, blank) (TRACK_CARDS -> value : blank)

inline discard(place, s) {
  if
  :: place == UNLUCKY -> unlucky_before = noted(s, NOBODY)
  :: place < UNLUCKY -> used[place] = used[place] + TRACK_CARDS
  :: else
  fi;
  place = NOTHING
}

inline reshuffle_if_empty() {
  if
  :: eggs_in(pile) + pile[UNLUCKY] == 0 ->
#if RESHUFFLE_CARDS == FACE_DOWN_TOO
     for (i : 0 .. PLAYERS - 1) { discard(face_down[i], i) }
#endif
     for (i : 0 .. KINDS - 1) { pile[i] = used[i]; used[i] = 0 }
#if USED_CARDS == SWAPPED_UNSEEN
     for (i : 0 .. KINDS - 1) { unseen[i] = 0 }
#endif
     if
     :: unlucky_before != NOBODY -> pile[UNLUCKY] = 1; unlucky_before = NOBODY
     :: else
     fi
  :: else
  fi
}

/* A card must be drawn next: refill the pile if need be, and see whether the deck has run dry. */
inline need_card() {
  reshuffle_if_empty();
#if UNLUCKY_EGG == REDRAW
  top = eggs_in(pile) + eggs_in(used);
#if RESHUFFLE_CARDS == FACE_DOWN_TOO
  for (i : 0 .. PLAYERS - 1) { top = top + (face_down[i] < UNLUCKY) }
#endif
#else
  top = eggs_in(pile) + pile[UNLUCKY];
#endif
  if
  :: top == 0 -> halt(stuck)
  :: else
  fi
}

#if DEAL_ORDER == FROM_HAMMER
#define first_dealt hammer
#elif DEAL_ORDER == AFTER_HAMMER
#define first_dealt right(hammer)
#else
#define first_dealt 0
#endif

inline draw(card) {
  pile[card] = pile[card] - TRACK_CARDS;
  if
  :: card == UNLUCKY && UNLUCKY_EGG != WORN -> unlucky_before = noted(turn, NOBODY)
  :: else -> worn[turn] = card
  fi;
#if RESHUFFLE_TIME == WHEN_EMPTY
  reshuffle_if_empty();
#endif
  if
  :: card == UNLUCKY && UNLUCKY_EGG == REDRAW -> need_card()
  :: else ->
     if
     :: phase == dealing && right(turn) != first_dealt -> turn = right(turn); need_card()
     :: else -> phase = proposing; turn = hammer
     fi
  fi
}

/* ---- The finish ---- */

#define counts(s) (!overtime || OVERTIME_WINNER == ANYONE || tied[s])

inline find_leaders() {
  top = 0; leaders = 0; arrivals = 0;
  for (i : 0 .. PLAYERS - 1) { top = (counts(i) && score[i] > top -> score[i] : top) }
  for (i : 0 .. PLAYERS - 1) {
    leaders = leaders + (counts(i) && score[i] == top);
    arrivals = arrivals + (score[i] >= TARGET)
  }
}

inline leaders_win() {
  for (i : 0 .. PLAYERS - 1) { won[i] = counts(i) && score[i] == top }
  halt(over)
}

inline judge_overtime() {
  find_leaders();
  if
  :: leaders == 1 && (OVERTIME_TARGET == ANY_LEAD || top >= TARGET) -> leaders_win()
  :: else
  fi
}

#define level(s) (score[s] >= (UNEVEN_FINISH == IS_A_TIE -> TARGET : top))

inline judge_ordinary_time() {
  find_leaders();
  if
  :: top < TARGET
  :: top >= TARGET && (UNEVEN_FINISH == IS_A_TIE -> arrivals : leaders) == 1 -> leaders_win()
  :: else ->
#if TIE == SHARED_WIN
     for (i : 0 .. PLAYERS - 1) { won[i] = level(i) }
     halt(over)
#else
     for (i : 0 .. PLAYERS - 1) { tied[i] = level(i) }
     overtime = true
#endif
  fi
}

/* ---- A round ---- */

inline clear_table() {
  for (i : 0 .. PLAYERS - 1) {
#if USED_CARDS == SWAPPED_UNSEEN
    if
    :: face_down[i] < UNLUCKY -> unseen[face_down[i]]++
    :: else
    fi;
#endif
    discard(worn[i], i); discard(face_down[i], i); discard(revealed[i], i);
    out[i] = false; swapped[i] = false
  }
  proposal = NOTHING; opener = NOBODY; agreer = NOBODY; earlier_agreer = NOBODY
}

inline end_round() {
  clear_table();
  halt(between_rounds);
  if
  :: overtime -> judge_overtime()
  :: else -> judge_ordinary_time()
  fi
}

#define paid(e) (e == RAINBOW || ordinary(e) && (e == proposal) == (PAYOUT == SMASHED))

inline pay_smash() {
  for (i : 0 .. PLAYERS - 1) { score[i] = score[i] + paid(worn[i]) }
}

inline unopposed() {
#if UNOPPOSED == STUCK
  halt(stuck)
#else
#if UNOPPOSED == SMASH
  pay_smash();
#endif
#if UNOPPOSED_HAMMER == EARLIER_AGREER
  hammer = (earlier_agreer == NOBODY -> hammer : earlier_agreer);
#elif UNOPPOSED_HAMMER == PASSES_RIGHT
  hammer = right(hammer);
#endif
  end_round()
#endif
}

inline pass_turn() {
  turn = right(turn);
  do
  :: out[turn] -> turn = right(turn)
  :: else -> break
  od;
  if
  :: turn != hammer
  :: turn == hammer && agreer != NOBODY -> pay_smash(); hammer = agreer; end_round()
  :: else -> unopposed()
  fi
}

/* Scores have no bound in overtime, so this model stops dealing once one passes a limit. */
inline deal() {
  top = 0;
  for (i : 0 .. PLAYERS - 1) { top = (score[i] > top -> score[i] : top) }
  if
  :: top > MOST_POINTS
  :: else -> phase = dealing; turn = first_dealt; need_card()
  fi
}

inline propose(egg) {
  proposal = egg;
  opener = (opener == NOBODY -> hammer : opener);
  phase = responding;
  pass_turn()
}

inline agree() {
  agreer = turn; earlier_agreer = turn;
  pass_turn()
}

inline swap() {
  face_down[turn] = noted(worn[turn], NOTHING); worn[turn] = NOTHING; swapped[turn] = true;
  hammer = turn; proposal = NOTHING; agreer = NOBODY;
  phase = swapping;
  need_card()
}

inline guess_right() {
  score[turn] = score[turn] + GUESS_REWARD;
  hammer = turn;
  if
  :: GUESS_FINISH == GUESSER_FIRST && !overtime && score[turn] >= TARGET ->
     won[turn] = true; halt(over)
  :: else ->
     for (i : 0 .. PLAYERS - 1) { score[i] = score[i] + (i != turn && worn[i] == RAINBOW) }
     end_round()
  fi
}

inline guess_wrong() {
  score[turn] = (score[turn] > GUESS_PENALTY -> score[turn] - GUESS_PENALTY : 0);
  out[turn] = true;
#if RESHUFFLE_CARDS == EARLIER_ROUNDS
  revealed[turn] = noted(worn[turn], NOTHING); worn[turn] = NOTHING;
#else
  discard(worn[turn], turn);
#endif
  if
  :: overtime && LEAD_CHECK == AFTER_PENALTY -> judge_overtime()
  :: else
  fi;
  if
  :: phase != over -> pass_turn()
  :: else
  fi
}

/* ---- Who may do what ---- */

/* Whoever has proposed in this round either opened it or swapped. */
#define banned (PROPOSER_BAN != HOLDER && turn == opener || PROPOSER_BAN == EVERY_PROPOSER && swapped[turn])
/* Only a swap takes the hammer from the opener, and only a swap brings it back. */
#define swap_spent (swapped[turn] || SWAP_LIMIT == PER_TABLE && swapped[hammer])
#define may_act (phase == responding && worn[turn] != NOTHING && !banned)
#define drawing (phase == dealing || phase == swapping)

#define STEP(guard, action) d_step { guard -> action; wipe_scratch }
#define DRAW(card) STEP(drawing && pile[card] > 0, draw(card))
#define PROPOSE(e) STEP(phase == proposing, propose(e))

init {
  d_step {
    pile[CHICKEN] = CHICKEN_CARDS; pile[DUCK] = DUCK_CARDS; pile[QUAIL] = QUAIL_CARDS;
    pile[OSTRICH] = OSTRICH_CARDS; pile[RAINBOW] = RAINBOW_CARDS; pile[ROTTEN] = ROTTEN_CARDS;
    pile[UNLUCKY] = UNLUCKY_CARDS
  };
  do
  :: STEP(phase == between_rounds, deal())
  :: DRAW(CHICKEN) :: DRAW(DUCK) :: DRAW(QUAIL) :: DRAW(OSTRICH)
  :: DRAW(RAINBOW) :: DRAW(ROTTEN) :: DRAW(UNLUCKY)
  :: PROPOSE(CHICKEN) :: PROPOSE(DUCK) :: PROPOSE(QUAIL) :: PROPOSE(OSTRICH)
  :: STEP(phase == responding, agree())
  :: STEP(may_act && !swap_spent, swap())
  :: STEP(may_act, guess_right())
  :: STEP(may_act, guess_wrong())
  :: d_step { phase == over -> skip }  /* a finished game is no deadlock */
  od
}
