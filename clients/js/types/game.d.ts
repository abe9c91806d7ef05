/**
 * What a game file exports by default. Players are numbered from 0. In any text, `{0}` becomes that player's name,
 * and `{{` a brace.
 */
export type Game<State = any, View = State> = {
    /**
     * Lower-case letters, digits and hyphens.
     */
    name: string;
    title?: string | undefined;
    /**
     * A sentence for the list of games.
     */
    description?: string | undefined;
    players: {
        min: number;
        max: number;
    };
    /**
     * The form that the host fills in. Its values reach `setup`.
     */
    options?: Input[] | undefined;
    /**
     * The clock, unless the host sets another.
     */
    turnSeconds?: number | undefined;
    setup: (context: Tools & {
        options: Record<string, any>;
        refuse: Refuse;
    }) => State;
    moves: Record<string, Move<State>>;
    /**
     * With it, the match
     * is hidden until it ends. `player` is null for a spectator.
     */
    view?: ((context: {
        state: State;
        player: number | null;
        players: number;
    }) => View) | undefined;
    /**
     * Anything but null ends the match.
     */
    result: (context: {
        state: State;
        players: number;
    }) => Result | null;
    /**
     * Who must act.
     */
    waitingFor?: ((context: {
        state: State;
        players: number;
    }) => number[]) | undefined;
    onTimeout?: ((context: Tools & {
        state: State;
        waiting: number[];
    }) => void) | undefined;
    onLeave?: ((context: Tools & {
        state: State;
        player: number;
    }) => void) | undefined;
    screen?: ((context: {
        view: View;
        player: number | null;
        players: number;
    }) => Screen) | undefined;
};
/**
 * Changes `state` in place. `args` is whatever the player sent, so check it.
 */
export type Move<State> = (context: Tools & {
    state: State;
    player: number;
    refuse: Refuse;
}, args: any) => void;
export type Tools = {
    /**
     * Their count.
     */
    players: number;
    random: Random;
    /**
     * Tells everyone.
     */
    say: (line: string) => void;
};
/**
 * Call it before the first draw.
 */
export type Refuse = (reason: string) => never;
/**
 * Committed draws.
 */
export type Random = {
    /**
     * A whole number from 0 to `bound - 1`.
     */
    below: (bound: number) => number;
    /**
     * Gives a new list.
     */
    shuffle: <Item>(list: readonly Item[]) => Item[];
    pick: <Item>(list: readonly Item[]) => Item;
    roll: (expr: string) => {
        total: number;
        dice: number[];
    };
};
/**
 * The browser announces `text`, or else `winner`, `winners` or `draw`.
 */
export type Result = {
    text?: string;
    winner?: number;
    winners?: number[];
    draw?: boolean;
    [more: string]: unknown;
};
/**
 * Plain data, which the browser draws. A list is a column, and null and false are nothing.
 */
export type Screen = string | number | null | undefined | false | Text | Heading | List | Box | Cards | Dice | Input | Button | Screens;
export type Screens = Screen[];
export type Tone = "quiet" | "big" | "good" | "bad";
export type Text = {
    text: string | number;
    tone?: Tone;
};
export type Heading = {
    heading: string;
};
export type List = {
    list: (string | number)[];
    numbered?: boolean;
};
/**
 * With a `label` it has a frame, which `active` lights. A grid's cells are squares.
 */
export type Box = ({
    row: Screens;
} | {
    column: Screens;
} | {
    grid: Screens;
    columns: number;
}) & {
    label?: string;
    active?: boolean;
};
/**
 * Null is a card's back.
 */
export type Cards = {
    cards: (string | number | null)[];
    stacked?: boolean;
} & Pieces;
/**
 * Null is a hidden die.
 */
export type Dice = {
    dice: (string | number | null)[];
    sides?: number;
} & Pieces;
/**
 * With a `name`, pieces are an input: the player picks one, or `many`. With a `move` too, a tap sends it at once.
 */
export type Pieces = {
    label?: string | undefined;
    /**
     * The places of those that stand out.
     */
    marked?: number[] | undefined;
    name?: string | undefined;
    /**
     * What each gives when picked, or null if it cannot be. By default, its place.
     */
    values?: unknown[] | undefined;
    /**
     * What is picked at first.
     */
    value?: unknown;
    many?: boolean | undefined;
    move?: string | undefined;
    args?: Record<string, unknown> | undefined;
};
export type Input = {
    name: string;
    label: string;
    hint?: string;
} & ({
    input: "number";
    min: number;
    max: number;
    value?: number;
} | {
    input: "text" | "lines";
    value?: string;
} | {
    input: "checkbox";
    value?: boolean;
} | {
    input: "choice";
    choices: Choice[];
    value?: string | number;
});
export type Choice = string | number | {
    value: string | number;
    label: string;
};
export type Button = {
    /**
     * Its text.
     */
    button: string | number;
    move: string;
    args?: unknown;
    /**
     * The names of the inputs whose values are added to `args`.
     */
    inputs?: string[] | undefined;
    /**
     * What a screen reader says, where the text is not enough.
     */
    label?: string | undefined;
    /**
     * A question to ask first.
     */
    confirm?: string | undefined;
    primary?: boolean | undefined;
    disabled?: boolean | undefined;
};
