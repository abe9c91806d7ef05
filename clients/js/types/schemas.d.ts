// Written by `npm run types`, from schemas/openapi.json.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AdvanceCommand: {
            /** Format: uint32 */
            ticks: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "advance";
        };
        /** @description Runs 1 to 72,000 ticks of a manual clock. */
        AdvanceRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** Format: uint32 */
            ticks: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "advance";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        AmendCommand: {
            /** Format: int32 */
            add: number;
            note: string;
            /** Format: uint64 */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "amend";
        };
        /** @description Adds a forgotten bonus to one of your latest 1,024 rolls, without rolling again. */
        AmendRequest: {
            /** Format: int32 */
            add: number;
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description The reason. */
            note: string;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * Format: uint64
             * @description The event that logged the dice.
             */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "amend";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        AmendedOutcome: {
            /**
             * Format: int64
             * @description The sum of every amendment to that roll.
             */
            added: number;
            /** Format: uint64 */
            seq: number;
            /**
             * Format: int64
             * @description The roll's total with them, unless it has several.
             */
            total?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "amended";
        };
        /** @description A square of the map, from (0, 0) at the top left. */
        ArenaCell: {
            /** Format: uint8 */
            x: number;
            /** Format: uint8 */
            y: number;
        };
        /** @description A logged command of the spell arena, with every default filled in. */
        ArenaCommand: components["schemas"]["LoadSpellbookCommand"] | components["schemas"]["StartFightCommand"] | components["schemas"]["JoinFightCommand"] | components["schemas"]["BeginFightCommand"] | components["schemas"]["MoveCommand"] | components["schemas"]["CastSpellCommand"] | components["schemas"]["EndTurnCommand"] | components["schemas"]["SurrenderCommand"] | components["schemas"]["CancelFightCommand"] | components["schemas"]["TurnTimeoutCommand"] | components["schemas"]["EditSpellbookCommand"];
        /** @description One thing that happened in the arena. `fighter` is a fighter's id within its fight, not a player number. */
        ArenaOutcome: components["schemas"]["SpellbookLoadedOutcome"] | components["schemas"]["FightOpenedOutcome"] | components["schemas"]["JoinedOutcome"] | components["schemas"]["LeftOutcome"] | components["schemas"]["FightBeganOutcome"] | components["schemas"]["TurnBeganOutcome"] | components["schemas"]["MovedOutcome"] | components["schemas"]["CastOutcome"] | components["schemas"]["DamagedOutcome"] | components["schemas"]["HealedOutcome"] | components["schemas"]["StatusAddedOutcome"] | components["schemas"]["StatusEndedOutcome"] | components["schemas"]["ResistedOutcome"] | components["schemas"]["TeleportedOutcome"] | components["schemas"]["SummonedOutcome"] | components["schemas"]["DiedOutcome"] | components["schemas"]["TurnEndedOutcome"] | components["schemas"]["FightEndedOutcome"];
        /** @enum {string} */
        ArenaPhase: "idle" | "lobby" | "running" | "ended";
        ArenaStanding: {
            /** Format: uint32 */
            draws: number;
            /** Format: uint32 */
            losses: number;
            name: string;
            /** Format: uint32 */
            player: number;
            /** Format: uint32 */
            wins: number;
        };
        /** @description The spell arena of one session. */
        ArenaView: {
            /** @description The open lobby, the running fight or the last one. */
            fight?: components["schemas"]["FightView"] | null;
            /** @description Always `arena`. */
            game: string;
            phase: components["schemas"]["ArenaPhase"];
            spellbook: components["schemas"]["SpellbookSummary"];
            standings: components["schemas"]["ArenaStanding"][];
        };
        Base64: string;
        BeginFightCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "begin_fight";
        };
        /** @description The host begins the fight without waiting for the empty seats. */
        BeginFightRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "begin_fight";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        BeginMatchCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "begin_match";
        };
        /** @description The host has the game set up, with those who have joined. */
        BeginMatchRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "begin_match";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        BuyUpgradeCommand: {
            track: components["schemas"]["FactoryTrack"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "buy_upgrade";
        };
        /** @description Raises a track by one tier, once the hub has collected the price. */
        BuyUpgradeRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            track: components["schemas"]["FactoryTrack"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "buy_upgrade";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The last chapter ended in that tick. */
        CampaignCompletedOutcome: {
            /** Format: uint64 */
            tick: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "campaign_completed";
        };
        CancelFightCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cancel_fight";
        };
        /** @description The host ends the fight or its lobby. It counts for nothing. */
        CancelFightRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cancel_fight";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        CancelMatchCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cancel_match";
        };
        /** @description The host ends the match with no result. */
        CancelMatchRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cancel_match";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        CastForecast: {
            /** @description The name of the monster that would appear. */
            summons?: string | null;
            targets: components["schemas"]["TargetForecast"][];
            zone: components["schemas"]["ArenaCell"][];
        };
        CastOutcome: {
            critical: boolean;
            /** @description `below(max - min + 1)` for the roll, then `below(100)` for the critical. */
            draws: number[];
            /** Format: uint32 */
            fighter: number;
            /** Format: uint32 */
            level: number;
            /** Format: int32 */
            power: number;
            /** Format: uint32 */
            spell: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cast";
            /** Format: uint8 */
            x: number;
            /** Format: uint8 */
            y: number;
            /** @description The floor cells touched, in reading order. */
            zone: components["schemas"]["ArenaCell"][];
        };
        CastSpellCommand: {
            /** Format: uint32 */
            fight?: number | null;
            /** Format: uint32 */
            level: number;
            /** Format: uint32 */
            spell: number;
            /** Format: uint32 */
            turn?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cast_spell";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description Casts a spell at a cell. */
        CastSpellRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint32
             * @description Refuse the command unless this fight is running.
             */
            fight?: number | null;
            /**
             * Format: uint32
             * @description By default, the highest that the fight allows.
             */
            level?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** Format: uint32 */
            spell: number;
            /**
             * Format: uint32
             * @description Refuse the command unless this turn is under way.
             */
            turn?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cast_spell";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        Challenge: string;
        /** @description What a witness signs to become present, for as long as the stream that brought this is open. */
        Challenged: {
            challenge: components["schemas"]["Challenge"];
            /**
             * Format: uint32
             * @description The seat of the stream's token.
             */
            player: number;
        };
        /** @description Every goal of the chapter was met in that tick. */
        ChapterCompletedOutcome: {
            /** Format: uint8 */
            chapter: number;
            /** Format: uint64 */
            tick: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "chapter_completed";
        };
        ChatCommand: components["schemas"]["SayCommand"] | components["schemas"]["HideMessageCommand"] | components["schemas"]["SilencePlayerCommand"];
        ChatMessage: {
            /** Format: uint32 */
            player: number;
            /** Format: uint64 */
            seq: number;
            /** @description Null if the host has hidden it. */
            text?: string | null;
            /**
             * Format: uint64
             * @description Unix milliseconds.
             */
            time: number;
        };
        ChatOutcome: components["schemas"]["MessageHiddenOutcome"];
        ChatView: {
            /** @description The events of the messages that the host has hidden. */
            hidden: number[];
            /** @description The players whose messages are refused. */
            silenced: number[];
        };
        CheckpointFound: {
            /** @description Whether the log still holds that history. If not, its seed chains have been replaced. */
            in_log: boolean;
        };
        /** @description The tiles between two opposite corners, inclusive. */
        ClearItemsCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "clear_items";
            /** Format: int32 */
            x1: number;
            /** Format: int32 */
            x2: number;
            /** Format: int32 */
            y1: number;
            /** Format: int32 */
            y2: number;
        };
        /** @description Empties every machine with a tile in the rectangle. */
        ClearItemsRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "clear_items";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x1: number;
            /** Format: int32 */
            x2: number;
            /** Format: int32 */
            y1: number;
            /** Format: int32 */
            y2: number;
        };
        ClockCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "clock";
        };
        CloseSessionCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "close_session";
        };
        /** @description The host ends the session for good. It can still be read. */
        CloseSessionRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "close_session";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description A command as the log keeps it, with everything resolved that a replay needs. */
        Command: components["schemas"]["SessionCommand"] | components["schemas"]["DiceCommand"] | components["schemas"]["FactoryCommand"] | components["schemas"]["ArenaCommand"] | components["schemas"]["ChatCommand"] | components["schemas"]["MatchCommand"];
        /** @description A command, told apart by its `type`. */
        CommandBody: components["schemas"]["RollRequest"] | components["schemas"]["RollSealedRequest"] | components["schemas"]["RevealRequest"] | components["schemas"]["AmendRequest"] | components["schemas"]["DefineMacroRequest"] | components["schemas"]["RemoveMacroRequest"] | components["schemas"]["DefineDieRequest"] | components["schemas"]["PlaceMachineRequest"] | components["schemas"]["LayBeltRequest"] | components["schemas"]["RemoveMachineRequest"] | components["schemas"]["RemoveAreaRequest"] | components["schemas"]["RotateMachineRequest"] | components["schemas"]["ConfigureMachineRequest"] | components["schemas"]["ClearItemsRequest"] | components["schemas"]["PasteBlueprintRequest"] | components["schemas"]["UndoRequest"] | components["schemas"]["BuyUpgradeRequest"] | components["schemas"]["AdvanceRequest"] | components["schemas"]["SaveGameRequest"] | components["schemas"]["LoadGameRequest"] | components["schemas"]["DeleteSaveRequest"] | components["schemas"]["PauseRequest"] | components["schemas"]["ResumeRequest"] | components["schemas"]["RebuildRequest"] | components["schemas"]["UndoRestRequest"] | components["schemas"]["LoadEarlierRequest"] | components["schemas"]["LoadSpellbookRequest"] | components["schemas"]["StartFightRequest"] | components["schemas"]["JoinFightRequest"] | components["schemas"]["BeginFightRequest"] | components["schemas"]["MoveRequest"] | components["schemas"]["CastSpellRequest"] | components["schemas"]["EndTurnRequest"] | components["schemas"]["SurrenderRequest"] | components["schemas"]["CancelFightRequest"] | components["schemas"]["SayRequest"] | components["schemas"]["HideMessageRequest"] | components["schemas"]["SilencePlayerRequest"] | components["schemas"]["OpenMatchRequest"] | components["schemas"]["JoinMatchRequest"] | components["schemas"]["BeginMatchRequest"] | components["schemas"]["PlayRequest"] | components["schemas"]["LeaveMatchRequest"] | components["schemas"]["CancelMatchRequest"] | components["schemas"]["RemovePlayerRequest"] | components["schemas"]["ReplaceTokenRequest"] | components["schemas"]["ReplaceInviteRequest"] | components["schemas"]["CloseSessionRequest"] | components["schemas"]["RequireWitnessesRequest"];
        /** @description The receipt of a command that was logged, now or by an earlier request with the same idempotency key. */
        CommandReceipt: {
            /** @description A signed note: the origin, the log's size and its root. */
            checkpoint: string;
            /** @description The signed commitment to the link, if the event drew. */
            commitment?: string | null;
            event: components["schemas"]["Event"];
            /** @description After `replace_invite` or `remove_player`. */
            invite?: string | null;
            /** @description The server's verifier key, to compare with the one that you trust. */
            key?: string | null;
            /** @description After `play` in a hidden match: the key that opens this one move, so that its sender can check what was logged. */
            move_key?: components["schemas"]["Secret"] | null;
            /** @description The signed commitment to the actor's next chain, if the event brought one. */
            next_commitment?: string | null;
            /** @description How the request was read. Only the first reply has these, and nothing signs them. By default []. */
            notices?: components["schemas"]["Notice"][];
            /** @description If the query asked for it: the event and its notices, ready for a forum. Nothing signs it. */
            post?: string | null;
            /** @description The siblings on the way from the event's leaf to the checkpoint's root. */
            proof: components["schemas"]["TreeHash"][];
            /** @description After `replace_invite` or `remove_player`, in a private session. */
            read_token?: string | null;
            /** @description Every die of a roll. It is not logged: a verifier rolls again and compares. */
            roll?: components["schemas"]["Roll"] | null;
            /** @description After `replace_token`. */
            token?: string | null;
            /** @description The event's page. */
            url: string;
            /** @description Who witnessed the draw, if it had witnesses. The event's `raw` holds all that proves it. */
            witnessed?: components["schemas"]["Witnessed"] | null;
        };
        CommandReply: components["schemas"]["CommandReceipt"] | components["schemas"]["DryRun"];
        /** @description The server commits to a player's draws from nonce `first` on. Player 0 is the server itself. */
        CommitSeedsCommand: {
            anchor: components["schemas"]["Link"];
            /** Format: uint64 */
            first: number;
            /** Format: uint32 */
            length: number;
            /** Format: uint32 */
            player: number;
            salt: components["schemas"]["Salt"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "commit_seeds";
        };
        ConfigureMachineCommand: {
            setting: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "configure_machine";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description Sets a rotator to `cw`, `ccw` or `half`, or a blueprint cutter to a mask such as `1010`. */
        ConfigureMachineRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            setting: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "configure_machine";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description RFC 6962's proof that the log at size `from` is a prefix of the log at size `to`. */
        Consistency: {
            /** Format: uint64 */
            from: number;
            proof: components["schemas"]["TreeHash"][];
            /** Format: uint64 */
            to: number;
        };
        CreateSession: {
            factory?: components["schemas"]["FactoryOptions"] | null;
            /** @description The host's name as a player; `host` by default. */
            host?: string | null;
            /** @description The session's name. */
            name?: string | null;
            /** @description With a key, the host must sign every command. */
            public_key?: components["schemas"]["PublicKey"] | null;
            visibility?: components["schemas"]["Visibility"] | null;
        };
        Created: {
            /** @description The signed commitment to the host's first 256 draws. */
            commitment: string;
            /** @description The secret that lets others join. */
            invite: string;
            /** @description The name under which this session's notes are signed. */
            origin: string;
            /**
             * Format: uint32
             * @description Always 1.
             */
            player: number;
            /** @description The secret that lets others read, in a private session. */
            read_token?: string | null;
            /** @description The keys of the witnesses that the session requires, which are none at first. */
            required?: components["schemas"]["WitnessKey"][] | null;
            session: components["schemas"]["SessionId"];
            /** @description The host's secret. It is shown only now. */
            token: string;
        };
        /** @description Where another player points. It is passed on, never logged. */
        Cursor: {
            holds?: components["schemas"]["FactoryHeld"] | null;
            /** Format: uint32 */
            player: number;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description The tile that a player points at, and what they hold over it. */
        CursorMove: {
            holds?: components["schemas"]["FactoryHeld"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /**
         * @description A die with named faces, rolled as `3d{name}`.
         *
         *     If its faces have values a set is worth their sum; otherwise it outputs their labels.
         */
        CustomDie: {
            /** @description From 2 to 256 faces, each equally likely. */
            faces: components["schemas"]["DieFace"][];
            /** @description A letter, then up to 31 letters, digits, `_` or `-`. */
            name: string;
        };
        DamagedOutcome: {
            /**
             * Format: int32
             * @description Before the stop at 0 HP.
             */
            amount: number;
            cause: components["schemas"]["HitCause"];
            /** Format: uint32 */
            fighter: number;
            /**
             * Format: int32
             * @description The health left.
             */
            hp: number;
            /**
             * Format: int32
             * @description Before resistance and invulnerability.
             */
            raw: number;
            /** Format: int32 */
            resistance: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "damaged";
        };
        /** @enum {string} */
        DeathCause: "damage" | "summoner" | "surrender" | "timeout";
        /**
         * @description A die with named faces, rolled as `3d{name}`.
         *
         *     If its faces have values a set is worth their sum; otherwise it outputs their labels.
         */
        DefineDieCommand: {
            /** @description From 2 to 256 faces, each equally likely. */
            faces: components["schemas"]["DieFace"][];
            /** @description A letter, then up to 31 letters, digits, `_` or `-`. */
            name: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "define_die";
        };
        /** @description Declares a custom die for the whole session, rolled as `3d{name}`. It is never redefined. */
        DefineDieRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            faces: components["schemas"]["DieFace"][];
            name: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "define_die";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        DefineMacroCommand: {
            /** @description Read strictly whenever the macro is used. */
            expr: string;
            for?: string | null;
            name: string;
            shared: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "define_macro";
        };
        /** @description Makes `$name` stand for an expression, replacing any earlier meaning. */
        DefineMacroRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            expr: string;
            /** @description The person that a bot keeps it for. */
            for?: string | null;
            name: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description What `expr` is written in, as for a roll. The macro is kept in English, and serves in every notation. */
            notation?: string | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description Only from the host: the macro serves everyone who has none of that name. */
            shared?: boolean | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "define_macro";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        DeleteSaveCommand: {
            name: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "delete_save";
        };
        /** @description Forgets a save. Host only. */
        DeleteSaveRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            name: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "delete_save";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        Deposits: {
            deposits: components["schemas"]["FactoryDeposit"][];
        };
        DiceCommand: components["schemas"]["RevealCommand"] | components["schemas"]["AmendCommand"] | components["schemas"]["DefineMacroCommand"] | components["schemas"]["RemoveMacroCommand"] | components["schemas"]["DefineDieCommand"] | components["schemas"]["RollCommand"] | components["schemas"]["RollSealedCommand"];
        /** @description A virtual table or bot whose notation is built in. */
        DiceDialect: "roll20" | "foundry" | "avrae" | "rolisteam";
        DiceExpression: {
            /** @description The custom dice that `expr` may use, as a session's view or a roll's command gives them. */
            dice?: components["schemas"]["CustomDie"][] | null;
            /** @description The roll, such as `4d6kh3`. */
            expr: string;
            /** @description `roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`. */
            notation?: string | null;
            /** @description How divisions are rounded. The default is `floor`. */
            rounding?: components["schemas"]["Rounding"] | null;
            /** @description Turns the typing aids off. */
            strict?: boolean | null;
        };
        DiceOdds: {
            /** @description What the odds are of. */
            canonical: string;
            /** @description Every total that can come up, from the lowest. It is empty if the statement always gives a text. */
            distribution: components["schemas"]["TotalChance"][];
            /** @description The odds of the statements before the last, in order. */
            earlier: components["schemas"]["StatementOdds"][];
            /**
             * Format: double
             * @description The average total, over the rolls that give a number. It is 0 if none does.
             */
            mean: number;
            /** @description The mean as a fraction, such as `553/40`, unless there is a remainder or no total, or it is very long. */
            mean_exact?: string | null;
            notices: components["schemas"]["Notice"][];
            /**
             * Format: double
             * @description The chance of the long runs of explosions that were left out. No other chance is off by more.
             */
            remainder: number;
            /** @description Every text that can come up, in written order. */
            texts: components["schemas"]["TextChance"][];
        };
        DiceOutcome: components["schemas"]["RolledOutcome"] | components["schemas"]["RollFailedOutcome"] | components["schemas"]["AmendedOutcome"];
        DiceView: {
            /** @description The custom dice. */
            dice: components["schemas"]["CustomDie"][];
            macros: components["schemas"]["MacroView"][];
            /**
             * Format: uint64
             * @description How many rolls were made, sealed and failed ones included.
             */
            rolls: number;
            /** @description The sealed rolls not yet revealed. */
            seals: components["schemas"]["SealView"][];
        };
        /** @description A critical mark. It never changes a result. */
        DieCritical: "success" | "failure";
        /** @description One face of a `CustomDie`. */
        DieFace: {
            /** @description `#rrggbb`. A face with a colour also needs a shape or an image, since not everyone sees colours. */
            colour?: string | null;
            /** @description What tallies count: 1 to 32 of `a-z 0-9 _ -`. It may recur only on an exact copy of the face. */
            id: string;
            /** @description The address or name of a picture. */
            image?: string | null;
            /** @description What a screen reader says. */
            label: string;
            /** @description A symbol that any client can draw. */
            shape?: components["schemas"]["FaceShape"] | null;
            /**
             * Format: int32
             * @description What the face is worth. Either every face of a die has a value, or none has.
             */
            value?: number | null;
        };
        /** @description Why a `Die` was rolled. */
        DieOrigin: "initial" | "reroll" | "explosion";
        DiedOutcome: {
            cause: components["schemas"]["DeathCause"];
            /** Format: uint32 */
            fighter: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "died";
        };
        Digest: string;
        /** @description The link that a command spent, and the seed that it was mixed with. */
        Draw: {
            client_seed: string;
            link: components["schemas"]["Link"];
            /**
             * Format: uint64
             * @description Counts the actor's drawing commands from 1, with no gaps.
             */
            nonce: number;
        };
        /** @description The server's, for a player who was removed from the session. */
        DropFromMatchCommand: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "drop_from_match";
        };
        /** @description The command would have been accepted. Nothing was drawn or logged. */
        DryRun: {
            /** @description The command as it would be logged. */
            command: components["schemas"]["Command"];
            /** @description Always true. */
            dry_run: boolean;
            notices: components["schemas"]["Notice"][];
        };
        /** @description What `load_spellbook` logs when its base is `current` and the log already holds a book. */
        EditSpellbookCommand: {
            /** @description The entries that are new, or that replace one of the same id or name. */
            changes: components["schemas"]["Spellbook"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "edit_spellbook";
        };
        /** @description The edit's number, and how many machines it took away and added. A changed machine counts in both. */
        EditedOutcome: {
            /** Format: uint32 */
            added: number;
            /** Format: uint64 */
            edit: number;
            /** Format: uint32 */
            removed: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "edited";
        };
        EndTurnCommand: {
            /** Format: uint32 */
            fight?: number | null;
            /** Format: uint32 */
            turn?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "end_turn";
        };
        /** @description Passes the turn. Monsters then play, until a player must act. */
        EndTurnRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint32
             * @description Refuse the command unless this fight is running.
             */
            fight?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * Format: uint32
             * @description Refuse the command unless this turn is under way.
             */
            turn?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "end_turn";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description One accepted command, with all that it set off. */
        Event: {
            /**
             * Format: uint32
             * @description 0 is the server, 1 the host, and other players count on from 2.
             */
            actor: number;
            command: components["schemas"]["Command"];
            /** @description Present exactly when the command spent a link. */
            draw?: components["schemas"]["Draw"] | null;
            /** @description The request's idempotency key. */
            key?: string | null;
            outcomes: components["schemas"]["Outcome"][];
            /** @description The event's postcard bytes in base64. The other fields are a rendering of them. */
            raw: string;
            /** @description With a key: SHA-256 of the request's command as RFC 8785 JSON, without its seed or preconditions. */
            request_hash?: components["schemas"]["Digest"] | null;
            /**
             * Format: uint64
             * @description Its place in the log, from 0.
             */
            seq: number;
            signed?: components["schemas"]["SignedRequest"] | null;
            /**
             * Format: uint64
             * @description How many real-time ticks have ever run.
             */
            tick: number;
            /**
             * Format: uint64
             * @description The server's Unix milliseconds, never falling.
             */
            time: number;
            /** @description Present exactly when the draw had witnesses. Their signatures and proofs are in `raw`. */
            witnessed?: components["schemas"]["Witnessed"] | null;
        };
        EventPage: {
            events: components["schemas"]["Event"][];
            /**
             * Format: uint64
             * @description The `from` of the next page, or null at the end of the log.
             */
            next?: number | null;
            /** @description In a private session, the token that opens each of these events alone, by its `seq`. */
            tokens?: {
                [key: string]: string;
            };
        };
        /**
         * @description A symbol on a `Face`.
         * @enum {string}
         */
        FaceShape: "blank" | "circle" | "crescent" | "cross" | "diamond" | "heart" | "hexagon" | "pentagon" | "square" | "star" | "triangle";
        /** @description One machine of a blueprint, placed by its offset. */
        FactoryBlueprintEntry: {
            facing: components["schemas"]["FactoryDirection"];
            kind: components["schemas"]["FactoryMachineKind"];
            setting?: string | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /**
         * @description Twenty ticks a second, or only those that `advance` asks for.
         * @enum {string}
         */
        FactoryClock: "realtime" | "manual";
        /** @description A factory command as it is logged. */
        FactoryCommand: components["schemas"]["PlaceMachineCommand"] | components["schemas"]["LayBeltCommand"] | components["schemas"]["RemoveMachineCommand"] | components["schemas"]["RemoveAreaCommand"] | components["schemas"]["RotateMachineCommand"] | components["schemas"]["ConfigureMachineCommand"] | components["schemas"]["ClearItemsCommand"] | components["schemas"]["PasteBlueprintCommand"] | components["schemas"]["UndoCommand"] | components["schemas"]["BuyUpgradeCommand"] | components["schemas"]["AdvanceCommand"] | components["schemas"]["SaveGameCommand"] | components["schemas"]["LoadGameCommand"] | components["schemas"]["DeleteSaveCommand"] | components["schemas"]["PauseCommand"] | components["schemas"]["ResumeCommand"] | components["schemas"]["ClockCommand"] | components["schemas"]["RebuildCommand"] | components["schemas"]["UndoRestCommand"] | components["schemas"]["LoadEarlierCommand"];
        /** @description A square of tiles that yields one item for ever. */
        FactoryDeposit: {
            item: components["schemas"]["FactoryItem"];
            /**
             * Format: int16
             * @description The length of a side.
             */
            size: number;
            /**
             * Format: int16
             * @description Its westmost column.
             */
            x: number;
            /**
             * Format: int16
             * @description Its northmost row.
             */
            y: number;
        };
        /**
         * @description A side of a tile, or the way that a machine faces.
         * @enum {string}
         */
        FactoryDirection: "north" | "east" | "south" | "west";
        /** @description A machine without what is in it. */
        FactoryFixture: {
            facing: components["schemas"]["FactoryDirection"];
            /** @description A belt's input side. */
            from?: components["schemas"]["FactoryDirection"] | null;
            /**
             * Format: uint8
             * @description How many numbers of a frame's `holders` are its own: its slots in travel order, or its inputs and
             *     outputs.
             */
            holders: number;
            kind: components["schemas"]["FactoryMachineKind"];
            /** @description Of a rotator or a blueprint cutter. */
            setting?: string | null;
            /** @description The anchor of what a belt or tunnel is linked to. */
            to?: number[] | null;
            /** Format: int16 */
            x: number;
            /** Format: int16 */
            y: number;
        };
        /**
         * @description What changed in a rectangle since the frame before. The first frame has everything.
         *
         *     `holders`, `activity` and `stored` go through the machines by anchor: `y`, then `x`.
         */
        FactoryFrame: {
            /**
             * @description A letter for each machine but the belts: `.` idle, `w` working, `u` unpaired, `i` wrong item, `b`
             *     blocked, `f` no fuel.
             */
            activity?: string | null;
            /**
             * @description A number for each holder: 0 if it is empty, else 1 + 2 × the item's place in the palette, and 1 more
             *     if the item moves at the coming beat. Each base64url digit has five bits, lowest first, and 32 if more
             *     follow.
             */
            holders?: string | null;
            palette?: components["schemas"]["FactoryPalette"] | null;
            /** @description Machines that are new or changed. */
            placed: components["schemas"]["FactoryFixture"][];
            /** @description The anchors of machines that are gone. */
            removed: number[][];
            /** @description The fields of the view that changed, other than `tick` and `machines`. */
            state: {
                [key: string]: unknown;
            };
            /** @description The number of items in each storage. */
            stored?: number[] | null;
            /** Format: uint64 */
            tick: number;
        };
        /** @description Something that a chapter asks for. */
        FactoryGoal: {
            /** Format: uint64 */
            have: number;
            /** Format: uint64 */
            need: number;
            /** @description Any of them counts. */
            shapes: components["schemas"]["FactoryItem"][];
        };
        /** @description Machines that differ only in where they stand. */
        FactoryGroup: {
            /** @description Their anchors. */
            at: number[][];
            facing: components["schemas"]["FactoryDirection"];
            /** @description The input side of belts. */
            from?: components["schemas"]["FactoryDirection"] | null;
            kind: components["schemas"]["FactoryMachineKind"];
            /** @description Of rotators or blueprint cutters. */
            setting?: string | null;
        };
        /** @description What is in a player's hand. */
        FactoryHeld: {
            facing: components["schemas"]["FactoryDirection"];
            kind: components["schemas"]["FactoryMachineKind"];
            /** @constant */
            tool: "build";
        } | {
            /** @constant */
            tool: "paste";
        } | {
            /** @constant */
            tool: "erase";
        } | {
            /** @constant */
            tool: "select";
        };
        /** @description A port, and the item in its buffer. */
        FactoryInput: {
            item?: components["schemas"]["FactoryItem"] | null;
            side: components["schemas"]["FactoryDirection"];
            /** Format: int16 */
            x: number;
            /** Format: int16 */
            y: number;
        };
        /** @description A dye such as `red`, or a shape such as `RuRu----:CgCgCgCg`. */
        FactoryItem: string;
        /** @description The job in progress. */
        FactoryJob: {
            /**
             * Format: uint8
             * @description In ticks.
             */
            left: number;
            /** @description By output. Null where nothing comes out. */
            results: (components["schemas"]["FactoryItem"] | null)[];
        };
        /** @description A machine and what is in it. */
        FactoryMachine: {
            facing: components["schemas"]["FactoryDirection"];
            /** @description A belt's input side. */
            from?: components["schemas"]["FactoryDirection"] | null;
            kind: components["schemas"]["FactoryMachineKind"];
            problem?: components["schemas"]["FactoryProblem"] | null;
            /** @description Of a rotator or a blueprint cutter. */
            setting?: string | null;
            /** Format: int16 */
            x: number;
            /** Format: int16 */
            y: number;
        } | {
            /** @description The underground slots after a `tunnel_in`, in travel order. */
            hidden?: (components["schemas"]["FactoryItem"] | null)[] | null;
            /** @description Rear, then front. */
            slots: (components["schemas"]["FactoryItem"] | null)[];
            /** @description The anchor of the linked machine, or `[0, 0]` for the hub. */
            to?: number[] | null;
        } | {
            /**
             * Format: uint8
             * @description The jobs that the coal already burnt will still power.
             */
            fuel?: number | null;
            inputs: components["schemas"]["FactoryInput"][];
            job?: components["schemas"]["FactoryJob"] | null;
            /**
             * Format: uint8
             * @description The input that a splitter tries first.
             */
            next_in?: number | null;
            /**
             * Format: uint8
             * @description The output that a splitter tries first.
             */
            next_out?: number | null;
            outputs: components["schemas"]["FactoryOutput"][];
            /** @description A storage's queue as runs of `[item, count]`, oldest first. */
            stored?: [
                components["schemas"]["FactoryItem"],
                number
            ][] | null;
        };
        /**
         * @description A kind of machine.
         * @enum {string}
         */
        FactoryMachineKind: "belt" | "blueprint_cutter" | "cutter" | "miner" | "mixer" | "painter" | "rotator" | "splitter" | "stacker" | "storage" | "trash" | "tunnel_in" | "tunnel_out";
        /**
         * @description The same 16 deposits every time, or about 2,000 that follow from the seed.
         * @enum {string}
         */
        FactoryMap: "fixed" | "procedural";
        /**
         * @description Ten chapters, or everything unlocked and free.
         * @enum {string}
         */
        FactoryMode: "campaign" | "sandbox";
        /** @description How a session's factory is played. These are fixed when the session is made. */
        FactoryOptions: {
            /** @description By default "realtime". */
            clock?: components["schemas"]["FactoryClock"];
            /** @description By default "fixed". */
            map?: components["schemas"]["FactoryMap"];
            /** @description By default "campaign". */
            mode?: components["schemas"]["FactoryMode"];
            /**
             * Format: uint32
             * @description Decides the procedural map. By default 0.
             */
            seed?: number;
        };
        /** @description What a factory command set off. */
        FactoryOutcome: components["schemas"]["EditedOutcome"] | components["schemas"]["ItemsClearedOutcome"] | components["schemas"]["TickedOutcome"] | components["schemas"]["ChapterCompletedOutcome"] | components["schemas"]["CampaignCompletedOutcome"] | components["schemas"]["UpgradeBoughtOutcome"] | components["schemas"]["GameSavedOutcome"] | components["schemas"]["GameLoadedOutcome"] | components["schemas"]["SaveDeletedOutcome"] | components["schemas"]["PausedOutcome"] | components["schemas"]["ResumedOutcome"];
        /** @description A port that items leave by. */
        FactoryOutput: {
            item?: components["schemas"]["FactoryItem"] | null;
            side: components["schemas"]["FactoryDirection"];
            /** @description The anchor of the linked machine, or `[0, 0]` for the hub. */
            to?: number[] | null;
            /** Format: int16 */
            x: number;
            /** Format: int16 */
            y: number;
        };
        /** @description What changed on the whole map since the message before. The first message has everything. */
        FactoryOverview: {
            /** @description Machines that are new or changed. */
            placed: components["schemas"]["FactoryGroup"][];
            /** @description The anchors of machines that are gone. */
            removed: number[][];
            /** @description The fields of the view that changed, other than `tick` and `machines`. */
            state: {
                [key: string]: unknown;
            };
            /** Format: uint64 */
            tick: number;
        };
        /** @description Cut the list of items to the length `from`, then append `items`. */
        FactoryPalette: {
            /** Format: uint */
            from: number;
            items: components["schemas"]["FactoryItem"][];
        };
        /** @description The price of a track's next tier. */
        FactoryPrice: {
            /** Format: uint64 */
            have: number;
            /** Format: uint64 */
            need: number;
            /** @description Whether the campaign has got far enough. The hub collects only for an open tier. */
            open: boolean;
            shape: components["schemas"]["FactoryItem"];
        };
        /**
         * @description Why a machine is not doing its work.
         * @enum {string}
         */
        FactoryProblem: "unpaired" | "wrong_item" | "blocked" | "no_fuel";
        /** @description A saved factory. */
        FactorySave: {
            /** Format: uint8 */
            chapter?: number | null;
            /** Format: uint32 */
            machines: number;
            name: string;
            /**
             * Format: uint32
             * @description Who saved it.
             */
            player: number;
            /**
             * Format: uint64
             * @description The event that saved it.
             */
            seq: number;
            status: components["schemas"]["FactoryStatus"];
            /**
             * Format: uint64
             * @description The play time, at 20 ticks a second.
             */
            tick: number;
            /**
             * Format: uint64
             * @description When, in Unix milliseconds.
             */
            time: number;
        };
        /**
         * @description Whether the campaign has ended. The factory runs on either way.
         * @enum {string}
         */
        FactoryStatus: "playing" | "won";
        /**
         * @description A group of machines that is upgraded together.
         * @enum {string}
         */
        FactoryTrack: "belts" | "mining" | "shaping" | "colouring";
        /** @description The `edit` that a player's undo and redo keys should send in an `undo` command. */
        FactoryUndoKeys: {
            /** Format: uint32 */
            player: number;
            /** Format: uint64 */
            redo?: number | null;
            /** Format: uint64 */
            undo?: number | null;
        };
        /** @description Where a track stands. */
        FactoryUpgrade: {
            /** @description Null at tier 5. */
            next?: components["schemas"]["FactoryPrice"] | null;
            /** Format: uint8 */
            tier: number;
        };
        /** @description The factory at one tick. */
        FactoryView: {
            /**
             * Format: uint64
             * @description The ticks from one beat of the belts to the next.
             */
            beat_ticks: number;
            /**
             * Format: uint8
             * @description Null in a sandbox and after the end.
             */
            chapter?: number | null;
            clock: components["schemas"]["FactoryClock"];
            /** @description Counts of the first 1,024 different items to enter the hub. */
            delivered: {
                [key: string]: number;
            };
            /** Format: uint64 */
            delivered_total: number;
            /**
             * Format: uint64
             * @description The items that no goal or upgrade needed.
             */
            destroyed: number;
            /** @description Up to 10 factories that were `before load` until a later load took the name, oldest first. */
            earlier: components["schemas"]["FactorySave"][];
            /**
             * Format: uint64
             * @description The number of the newest edit.
             */
            edits: number;
            goals: components["schemas"]["FactoryGoal"][];
            history: components["schemas"]["FactoryUndoKeys"][];
            /**
             * Format: uint32
             * @description In the whole factory.
             */
            machine_count: number;
            /** @description By anchor: `y`, then `x`. */
            machines: components["schemas"]["FactoryMachine"][];
            map: components["schemas"]["FactoryMap"];
            /**
             * Format: uint32
             * @description The most ticks that one `advance` may run.
             */
            max_advance: number;
            mode: components["schemas"]["FactoryMode"];
            /** @description The goals of the chapter after this one. */
            next_goals: components["schemas"]["FactoryGoal"][];
            /** @description The kind that completing this chapter unlocks. */
            next_unlock?: components["schemas"]["FactoryMachineKind"] | null;
            paused: boolean;
            saves: components["schemas"]["FactorySave"][];
            /** Format: uint32 */
            seed: number;
            status: components["schemas"]["FactoryStatus"];
            /**
             * Format: uint64
             * @description The game's own tick, which `advance` and `load_game` move too.
             */
            tick: number;
            unlocked: components["schemas"]["FactoryMachineKind"][];
            upgrades: {
                [key: string]: components["schemas"]["FactoryUpgrade"];
            };
            /**
             * Format: uint64
             * @description The tick in which the last chapter ended.
             */
            won_at?: number | null;
        };
        FailureCause: "error" | "budget" | "watchdog";
        FightBeganOutcome: {
            /** @description Fighter ids, in the order of play. */
            order: number[];
            /** @description The initiative score of each fighter in `order`. */
            scores: number[];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "fight_began";
        };
        FightEnd: ("round_limit" | "cancelled") | "victory" | "draw" | "no_players" | "work_limit";
        /** @description How a fight ended. */
        FightEndedOutcome: {
            reason: components["schemas"]["FightEnd"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "fight_ended";
            /**
             * Format: uint32
             * @description The winning team, on a `victory`.
             */
            winner?: number | null;
        };
        /** @description A player in the lobby. */
        FightEntrant: {
            class: string;
            name: string;
            /** Format: uint32 */
            player: number;
            points: components["schemas"]["FighterPoints"];
            spells: number[];
            /** Format: uint32 */
            team: number;
        };
        FightOpenedOutcome: {
            /** Format: uint32 */
            fight: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "fight_opened";
        };
        /** @description What the host chose for one fight. */
        FightOptions: {
            /** @description The classes that players may pick, by name. */
            classes: string[];
            /** Format: uint32 */
            level: number;
            /** Format: uint32 */
            max_rounds: number;
            monsters: components["schemas"]["MonsterSeat"][];
            /**
             * Format: uint32
             * @description What each player may spend on stats.
             */
            points: number;
            /** @description Players on each team. */
            seats: number[];
            /**
             * Format: uint32
             * @description 0 means no limit.
             */
            turn_seconds: number;
        };
        FightView: {
            /**
             * Format: uint32
             * @description The id of the fighter whose turn it is.
             */
            active?: number | null;
            /** @description Only in the lobby: whether `begin_fight` would be accepted. */
            can_begin?: boolean | null;
            /**
             * Format: uint64
             * @description When that turn times out, in Unix milliseconds.
             */
            deadline?: number | null;
            /** @description By id. Left out in the lobby. */
            fighters?: components["schemas"]["FighterView"][] | null;
            /** @description Only in the lobby. */
            joined?: components["schemas"]["FightEntrant"][] | null;
            map: string[];
            /** Format: uint32 */
            number: number;
            options: components["schemas"]["FightOptions"];
            /** @description Fighter ids in the order of play, the dead included. */
            order: number[];
            /** @description How a fight ended. */
            result?: {
                reason: components["schemas"]["FightEnd"];
                /**
                 * Format: uint32
                 * @description The winning team, on a `victory`.
                 */
                winner?: number | null;
            } | null;
            /**
             * Format: uint32
             * @description 0 in the lobby.
             */
            round: number;
            /**
             * Format: uint64
             * @description The event that opened it.
             */
            seq: number;
            /**
             * Format: uint32
             * @description 0 in the lobby.
             */
            turn: number;
        };
        /** @description What a player fights as. With no spells of its own, it lets the player pick them. */
        FighterClass: {
            /** Format: int32 */
            ap: number;
            /** Format: int32 */
            damage: number;
            /** Format: int32 */
            force: number;
            /**
             * Format: int32
             * @description Health at level 1.
             */
            hp: number;
            /** Format: int32 */
            initiative: number;
            /** Format: int32 */
            mp: number;
            name: string;
            /** @description Neutral, earth, fire, water, air. */
            res: number[];
            spells: number[];
        };
        /** @description Points spent on stats, at most 10 on each. One buys 10 HP, 10 force, 2 initiative or 3 resistance. */
        FighterPoints: {
            /**
             * Format: uint32
             * @description By default 0.
             */
            force?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            hp?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            initiative?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            res_air?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            res_earth?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            res_fire?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            res_neutral?: number;
            /**
             * Format: uint32
             * @description By default 0.
             */
            res_water?: number;
        };
        /** @description A spell that a fighter knows, at the highest level that the fight allows. */
        FighterSpell: {
            /**
             * Format: int32
             * @description Its cost.
             */
            ap: number;
            /** Format: int32 */
            area: number;
            /**
             * Format: int32
             * @description The fighter's turns until it is ready again.
             */
            cooldown: number;
            /** Format: int32 */
            critical_chance: number;
            /** Format: int32 */
            critical_multiplier: number;
            /**
             * Format: int32
             * @description The cooldown that a cast starts.
             */
            duration: number;
            effects: components["schemas"]["SpellEffectCard"][];
            /**
             * Format: int32
             * @description 0 neutral, 1 earth, 2 fire, 3 water, 4 air.
             */
            element: number;
            /** @description For the active fighter, the code of the refusal that any cast of it would meet. */
            error?: string | null;
            /** Format: uint32 */
            id: number;
            /**
             * Format: uint32
             * @description The level described here.
             */
            level: number;
            /** @description The levels at which it may be cast. */
            levels: number[];
            /** Format: int32 */
            max: number;
            /** Format: int32 */
            min: number;
            name: string;
            /** Format: int32 */
            range: number;
            /** Format: int32 */
            sprite: number;
            sprite_info: string;
            targets: components["schemas"]["SpellTargets"];
            /** @description All that follows, in English. */
            text: string;
            /**
             * Format: int32
             * @description 0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area.
             */
            type: number;
        };
        /**
         * @description What a buff or a debuff changes. `res` is all five resistances.
         * @enum {string}
         */
        FighterStat: "force" | "damage" | "ap" | "mp" | "res" | "res_neutral" | "res_earth" | "res_fire" | "res_water" | "res_air";
        /** @description The numbers that buffs and debuffs change, and initiative. */
        FighterStats: {
            /**
             * Format: int32
             * @description Action points each turn.
             */
            ap: number;
            /**
             * Format: int32
             * @description Added to each roll.
             */
            damage: number;
            /**
             * Format: int32
             * @description Every 10 above 100 add 1 to a roll.
             */
            force: number;
            /** Format: int32 */
            initiative: number;
            /**
             * Format: int32
             * @description Movement points each turn.
             */
            mp: number;
            /** @description The percentage taken off each hit: neutral, earth, fire, water, air. */
            res: number[];
        };
        /** @description One effect of a spell. */
        FighterStatus: {
            /** Format: uint32 */
            caster: number;
            effect: components["schemas"]["SpellEffectKind"];
            /** Format: int32 */
            element: number;
            /** Format: uint32 */
            spell: number;
            /** @description What a buff or a debuff changes. */
            stat?: components["schemas"]["FighterStat"] | null;
            /**
             * Format: int32
             * @description How long a status lasts.
             */
            turns?: number | null;
            /** Format: int32 */
            value: number;
        };
        FighterView: {
            alive: boolean;
            /**
             * Format: int32
             * @description 0 outside its turn.
             */
            ap_left: number;
            class?: string | null;
            /** Format: int32 */
            hp: number;
            /** Format: uint32 */
            id: number;
            /** @description If so, it resists paralysis. */
            lost_last_turn: boolean;
            /** Format: int32 */
            max_hp: number;
            /** Format: uint32 */
            monster?: number | null;
            /**
             * Format: int32
             * @description 0 outside its turn.
             */
            mp_left: number;
            name: string;
            /**
             * Format: uint32
             * @description The fighter that summoned it.
             */
            owner?: number | null;
            /** Format: uint32 */
            player?: number | null;
            spells: components["schemas"]["FighterSpell"][];
            /** @description With buffs and debuffs. */
            stats: components["schemas"]["FighterStats"];
            /** @description Oldest first. */
            statuses: components["schemas"]["FighterStatus"][];
            /** @description It gave up, or ran out of time three times, so its team's victory is not its own. */
            surrendered: boolean;
            /** Format: uint32 */
            team: number;
            /**
             * Format: uint32
             * @description In a row. The third is a surrender.
             */
            timeouts: number;
            /**
             * Format: uint8
             * @description Null once dead.
             */
            x?: number | null;
            /**
             * Format: uint8
             * @description Null once dead.
             */
            y?: number | null;
        };
        /** @description All that the rules need to know of a game file without running it. */
        GameDescription: {
            has_on_leave: boolean;
            has_on_timeout: boolean;
            has_waiting_for: boolean;
            /** @description SHA-256 of the logged source. */
            hash: components["schemas"]["Digest"];
            hidden: boolean;
            /** Format: uint32 */
            max_players: number;
            /** Format: uint32 */
            min_players: number;
            moves: string[];
            name: string;
            title: string;
        };
        GameList: {
            games: components["schemas"]["OfferedGame"][];
        };
        /** @description The factory is back at that tick. */
        GameLoadedOutcome: {
            /** Format: uint64 */
            tick: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "game_loaded";
        };
        /** @description A game file's text, the first time that this session plays it. */
        GameLoggedOutcome: {
            source: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "game_logged";
        };
        /** @description The factory was kept as it stood at that tick. */
        GameSavedOutcome: {
            /** Format: uint64 */
            tick: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "game_saved";
        };
        HealedOutcome: {
            /**
             * Format: int32
             * @description What was really regained.
             */
            amount: number;
            /** Format: uint32 */
            fighter: number;
            /** Format: int32 */
            hp: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "healed";
        };
        HideMessageCommand: {
            hidden: boolean;
            /** Format: uint64 */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "hide_message";
        };
        /** @description Only from the host: takes a message out of the chat. Its event keeps the text. */
        HideMessageRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /** @description False shows it again. */
            hidden?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * Format: uint64
             * @description The message's event.
             */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "hide_message";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @enum {string} */
        HitCause: "roll" | "effect" | "poison";
        /** @description That many machines were emptied. */
        ItemsClearedOutcome: {
            /** Format: uint32 */
            machines: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "items_cleared";
        };
        Join: {
            invite: string;
            name: string;
            /** @description With a key, the player must sign every command. */
            public_key?: components["schemas"]["PublicKey"] | null;
        };
        /** @description What a player chose to fight as. */
        JoinFightCommand: {
            class: string;
            points: components["schemas"]["FighterPoints"];
            spells: number[];
            /** Format: uint32 */
            team: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "join_fight";
        };
        /** @description Takes a seat in the lobby. The fight begins when the last seat is taken. */
        JoinFightRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description By default `free` if it is allowed, or else the first allowed class by name. */
            class?: string | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            points?: components["schemas"]["FighterPoints"] | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description 1 to 8 spell ids, for a class with none of its own: the 8 lowest by default. */
            spells?: number[] | null;
            /**
             * Format: uint32
             * @description By default, the lowest with a free seat.
             */
            team?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "join_fight";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        JoinMatchCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "join_match";
        };
        /** @description Takes the next seat in the lobby. */
        JoinMatchRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "join_match";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The server seats someone who showed the invite. */
        JoinSessionCommand: {
            name: string;
            public_key?: components["schemas"]["PublicKey"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "join_session";
        };
        Joined: {
            /** @description The signed commitment to the player's first 256 draws. */
            commitment: string;
            /** Format: uint32 */
            player: number;
            /** @description The keys of the witnesses that the session requires. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description The player's secret. It is shown only now. */
            token: string;
        };
        JoinedOutcome: {
            /** Format: uint32 */
            player: number;
            /** Format: uint32 */
            team: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "joined";
        };
        KeySalt: string;
        LayBeltCommand: {
            facing?: components["schemas"]["FactoryDirection"] | null;
            path: [
                number,
                number
            ][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "lay_belt";
        };
        /** @description Lays belts along 2 to 1,024 adjoining tiles. `facing` is that of the last. */
        LayBeltRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            facing?: components["schemas"]["FactoryDirection"] | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            path: [
                number,
                number
            ][];
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "lay_belt";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        LeaveMatchCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "leave_match";
        };
        /** @description Gives up a seat. That ends a running match, unless its game has `onLeave`. */
        LeaveMatchRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "leave_match";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        LeftOutcome: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "left";
        };
        Link: string;
        ListedSession: {
            closed: boolean;
            /** @description The host's name. */
            host: string;
            name: string;
            /**
             * Format: uint64
             * @description Unix milliseconds.
             */
            opened_at: number;
            session: components["schemas"]["SessionId"];
            /** Format: uint64 */
            size: number;
        };
        /** @description One game as it is now. */
        LiveArenaPreview: {
            /** @description What the aimed cast would do on a critical. */
            critical?: components["schemas"]["CastForecast"] | null;
            /** @description The same for people. */
            detail?: string | null;
            /** @description The code of the refusal that the move or the cast would meet. */
            error?: string | null;
            /** Format: uint32 */
            fight?: number | null;
            /**
             * Format: uint32
             * @description The active fighter's id.
             */
            fighter?: number | null;
            /** @description Where the spell may be aimed, in reading order. */
            legal: components["schemas"]["ArenaCell"][];
            /** @description What the aimed cast would do without a critical. */
            normal?: components["schemas"]["CastForecast"] | null;
            /** @description Where it can walk, nearest first. */
            reachable: components["schemas"]["ReachableCell"][];
            /**
             * Format: uint64
             * @description How many events the log had.
             */
            size: number;
            spell?: components["schemas"]["SpellCard"] | null;
            /** Format: uint32 */
            turn?: number | null;
        };
        /** @description One game as it is now. */
        LiveArenaView: {
            /** @description The open lobby, the running fight or the last one. */
            fight?: components["schemas"]["FightView"] | null;
            /** @description Always `arena`. */
            game: string;
            phase: components["schemas"]["ArenaPhase"];
            /**
             * Format: uint64
             * @description How many events the log had.
             */
            size: number;
            spellbook: components["schemas"]["SpellbookSummary"];
            standings: components["schemas"]["ArenaStanding"][];
        };
        /** @description One game as it is now. */
        LiveChatPage: {
            /** @description The events of the messages that the host has hidden. */
            hidden: number[];
            /** @description Newest first. */
            messages: components["schemas"]["ChatMessage"][];
            /**
             * Format: uint64
             * @description The `from` of the page of earlier messages, or null if there is none.
             */
            next?: number | null;
            /** @description The players whose messages are refused. */
            silenced: number[];
            /**
             * Format: uint64
             * @description How many events the log had.
             */
            size: number;
        };
        /** @description One game as it is now. */
        LiveDiceView: {
            /** @description The custom dice. */
            dice: components["schemas"]["CustomDie"][];
            macros: components["schemas"]["MacroView"][];
            /**
             * Format: uint64
             * @description How many rolls were made, sealed and failed ones included.
             */
            rolls: number;
            /** @description The sealed rolls not yet revealed. */
            seals: components["schemas"]["SealView"][];
            /**
             * Format: uint64
             * @description How many events the log had.
             */
            size: number;
        };
        /** @description One game as it is now. */
        LiveFactoryView: {
            /**
             * Format: uint64
             * @description The ticks from one beat of the belts to the next.
             */
            beat_ticks: number;
            /**
             * Format: uint8
             * @description Null in a sandbox and after the end.
             */
            chapter?: number | null;
            clock: components["schemas"]["FactoryClock"];
            /** @description Counts of the first 1,024 different items to enter the hub. */
            delivered: {
                [key: string]: number;
            };
            /** Format: uint64 */
            delivered_total: number;
            /**
             * Format: uint64
             * @description The items that no goal or upgrade needed.
             */
            destroyed: number;
            /** @description Up to 10 factories that were `before load` until a later load took the name, oldest first. */
            earlier: components["schemas"]["FactorySave"][];
            /**
             * Format: uint64
             * @description The number of the newest edit.
             */
            edits: number;
            goals: components["schemas"]["FactoryGoal"][];
            history: components["schemas"]["FactoryUndoKeys"][];
            /**
             * Format: uint32
             * @description In the whole factory.
             */
            machine_count: number;
            /** @description By anchor: `y`, then `x`. */
            machines: components["schemas"]["FactoryMachine"][];
            map: components["schemas"]["FactoryMap"];
            /**
             * Format: uint32
             * @description The most ticks that one `advance` may run.
             */
            max_advance: number;
            mode: components["schemas"]["FactoryMode"];
            /** @description The goals of the chapter after this one. */
            next_goals: components["schemas"]["FactoryGoal"][];
            /** @description The kind that completing this chapter unlocks. */
            next_unlock?: components["schemas"]["FactoryMachineKind"] | null;
            paused: boolean;
            saves: components["schemas"]["FactorySave"][];
            /** Format: uint32 */
            seed: number;
            /**
             * Format: uint64
             * @description How many events the log had.
             */
            size: number;
            status: components["schemas"]["FactoryStatus"];
            /**
             * Format: uint64
             * @description The game's own tick, which `advance` and `load_game` move too.
             */
            tick: number;
            unlocked: components["schemas"]["FactoryMachineKind"][];
            upgrades: {
                [key: string]: components["schemas"]["FactoryUpgrade"];
            };
            /**
             * Format: uint64
             * @description The tick in which the last chapter ended.
             */
            won_at?: number | null;
        };
        /** @description One game as it is now. */
        LiveMatchView: {
            /**
             * Format: uint64
             * @description When the turn's time is up, in Unix milliseconds.
             */
            deadline?: number | null;
            deal?: components["schemas"]["MatchDeal"] | null;
            /** Format: uint64 */
            ended?: number | null;
            ending?: components["schemas"]["MatchEnding"] | null;
            /** @description The game's name. */
            game?: string | null;
            /** @description Of the game file. */
            hash?: components["schemas"]["Digest"] | null;
            hidden: boolean;
            /** @description The latest 100 lines from `say`. */
            lines: components["schemas"]["MatchLine"][];
            /** Format: uint32 */
            max_players?: number | null;
            /** Format: uint32 */
            min_players?: number | null;
            moves: string[];
            /**
             * Format: uint64
             * @description Counts this session's matches from 1.
             */
            number: number;
            /**
             * Format: uint64
             * @description The events that opened it and ended it.
             */
            opened?: number | null;
            phase: components["schemas"]["MatchPhase"];
            /** @description By seat. */
            players: components["schemas"]["MatchPlayer"][];
            result?: unknown;
            /** @description From the game's `screen`. */
            screen?: unknown;
            /** @description Why `view` or `screen` is missing, if the game failed to make it. */
            screen_error?: string | null;
            /**
             * Format: uint32
             * @description The caller's.
             */
            seat?: number | null;
            /** @description A hidden match's, once it has ended. */
            secret?: components["schemas"]["Secret"] | null;
            secret_hash?: components["schemas"]["Digest"] | null;
            /**
             * Format: uint64
             * @description How many events the log had.
             */
            size: number;
            /** @description Of the game's own state. */
            state_hash?: components["schemas"]["Digest"] | null;
            /**
             * Format: uint
             * @description How many times the game has been run: its setup, moves, time-outs and leavers.
             */
            steps: number;
            title?: string | null;
            /** Format: uint32 */
            turn_seconds?: number | null;
            /** @description From the game's `view`, or its whole state if it has none. */
            view?: unknown;
            /** @description The seats that must act. */
            waiting_for: number[];
        };
        LoadEarlierCommand: {
            /** Format: uint64 */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "load_earlier";
        };
        /** @description Like `load_game`, for one of the view's `earlier` factories. Host only. */
        LoadEarlierRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** Format: uint64 */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "load_earlier";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        LoadGameCommand: {
            name: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "load_game";
        };
        /** @description Returns the factory to a save, and keeps the present one as `before load`. Host only. */
        LoadGameRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            name: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "load_game";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        LoadSpellbookCommand: {
            /** @description The whole resulting book, so that a replay needs no file. */
            book: components["schemas"]["Spellbook"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "load_spellbook";
        };
        /** @description The host imports a spellbook, between fights. It loads whole or not at all. */
        LoadSpellbookRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description What the import lies over: `builtin` by default. */
            base?: components["schemas"]["SpellbookBase"] | null;
            /** @description The file's bytes, in UTF-8, UTF-16 with a byte-order mark, or Windows-1252. */
            base64?: string | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            format: components["schemas"]["SpellbookFormat"];
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description Leave faulty spells out, with a notice, instead of refusing the file. */
            skip_invalid?: boolean | null;
            /** @description The file as text. Give this or `base64`. */
            text?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "load_spellbook";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        MacroView: {
            expr: string;
            for?: string | null;
            name: string;
            /** Format: uint32 */
            player: number;
            player_name?: string | null;
            shared: boolean;
        };
        /**
         * @description The language of a ready-made post.
         * @enum {string}
         */
        Markup: "markdown" | "bbcode" | "html" | "text";
        MatchCommand: components["schemas"]["OpenMatchCommand"] | components["schemas"]["JoinMatchCommand"] | components["schemas"]["BeginMatchCommand"] | components["schemas"]["PlayCommand"] | components["schemas"]["LeaveMatchCommand"] | components["schemas"]["CancelMatchCommand"] | components["schemas"]["MatchTimeoutCommand"] | components["schemas"]["DropFromMatchCommand"];
        /** @description The draw that set a match up. */
        MatchDeal: {
            /** Format: uint64 */
            seq: number;
            witnessed?: components["schemas"]["Witnessed"] | null;
        };
        MatchEndedOutcome: {
            ending: components["schemas"]["MatchEnding"];
            result?: unknown;
            /** @description A hidden match's secret, which opens every move and draw. */
            secret?: components["schemas"]["Secret"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "match_ended";
        };
        MatchEnding: "finished" | "cancelled" | "abandoned" | "aborted" | "restored" | "closed" | "too_long";
        MatchJoinedOutcome: {
            /** Format: uint32 */
            seat: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "match_joined";
        };
        MatchLeftOutcome: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "match_left";
        };
        MatchLine: {
            /** Format: uint64 */
            seq: number;
            /** @description `{n}` stands for the name of the player in seat n, and `{{` for a brace. */
            text: string;
        };
        /** @description The game has run its setup, a move, `onTimeout` or `onLeave`. */
        MatchMovedOutcome: {
            /** @description From `say`. `{n}` stands for the name of the player in seat n. */
            lines: string[];
            /** @description Of the state after it. In a hidden match it is keyed with the secret. */
            state_hash: components["schemas"]["Digest"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "match_moved";
            /** @description Seats, in rising order. */
            waiting_for: number[];
        };
        MatchOpenedOutcome: {
            game: components["schemas"]["GameDescription"];
            /** @description Present exactly in a hidden match. */
            seal?: components["schemas"]["MatchSeal"] | null;
            /** Format: uint32 */
            turn_seconds?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "match_opened";
        };
        MatchOutcome: components["schemas"]["GameLoggedOutcome"] | components["schemas"]["MatchOpenedOutcome"] | components["schemas"]["MatchJoinedOutcome"] | components["schemas"]["MatchLeftOutcome"] | components["schemas"]["MatchMovedOutcome"] | components["schemas"]["MoveFailedOutcome"] | components["schemas"]["MatchEndedOutcome"];
        MatchPhase: ("lobby" | "running" | "ended") | "idle";
        MatchPlayer: {
            left: boolean;
            name: string;
            /** Format: uint32 */
            player: number;
        };
        /** @description The session's latest match. */
        MatchRecord: {
            deal?: components["schemas"]["MatchDeal"] | null;
            /** Format: uint64 */
            ended?: number | null;
            ending?: components["schemas"]["MatchEnding"] | null;
            /** @description The game's name. */
            game?: string | null;
            /** @description Of the game file. */
            hash?: components["schemas"]["Digest"] | null;
            hidden: boolean;
            /** @description The latest 100 lines from `say`. */
            lines: components["schemas"]["MatchLine"][];
            /** Format: uint32 */
            max_players?: number | null;
            /** Format: uint32 */
            min_players?: number | null;
            moves: string[];
            /**
             * Format: uint64
             * @description Counts this session's matches from 1.
             */
            number: number;
            /**
             * Format: uint64
             * @description The events that opened it and ended it.
             */
            opened?: number | null;
            phase: components["schemas"]["MatchPhase"];
            /** @description By seat. */
            players: components["schemas"]["MatchPlayer"][];
            result?: unknown;
            /** @description A hidden match's, once it has ended. */
            secret?: components["schemas"]["Secret"] | null;
            secret_hash?: components["schemas"]["Digest"] | null;
            /** @description Of the game's own state. */
            state_hash?: components["schemas"]["Digest"] | null;
            /**
             * Format: uint
             * @description How many times the game has been run: its setup, moves, time-outs and leavers.
             */
            steps: number;
            title?: string | null;
            /** Format: uint32 */
            turn_seconds?: number | null;
            /** @description The seats that must act. */
            waiting_for: number[];
        };
        /** @description The server's promise of a match's secret, made before any client seed. */
        MatchSeal: {
            salt: components["schemas"]["KeySalt"];
            /** @description SHA-256 of the secret's 32 bytes. */
            secret_hash: components["schemas"]["Digest"];
        };
        /** @description What one viewer sees. */
        MatchSight: {
            /** @description From the game's `screen`. */
            screen?: unknown;
            /** @description Why `view` or `screen` is missing, if the game failed to make it. */
            screen_error?: string | null;
            /** @description From the game's `view`, or its whole state if it has none. */
            view?: unknown;
        };
        MatchStep: {
            args?: unknown;
            /** @description Why the step failed, if it did. */
            error?: string | null;
            kind: components["schemas"]["StepKind"];
            lines: string[];
            move?: string | null;
            /**
             * Format: uint32
             * @description Who moved or left.
             */
            seat?: number | null;
            seats: components["schemas"]["MatchSight"][];
            /** Format: uint64 */
            seq: number;
            spectator: components["schemas"]["MatchSight"];
            /** @description The game's whole state after the step. */
            state?: unknown;
            /** Format: uint */
            step: number;
            /** Format: uint */
            steps: number;
            waiting_for: number[];
        };
        /** @description The server's, once the turn's time is up. */
        MatchTimeoutCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "match_timeout";
        };
        Me: {
            /** @description The anchor of the chain that it will come from. */
            anchor: components["schemas"]["Link"];
            /** @description The signed commitments to the caller's unspent links, in the order of use. */
            commitments: string[];
            /** @description The present invite, for the host. */
            invite?: string | null;
            name: string;
            /**
             * Format: uint64
             * @description The nonce of the caller's next draw.
             */
            nonce: number;
            /** Format: uint32 */
            player: number;
            /** @description The present read-only token, in a private session. */
            read_token?: string | null;
            /** @description The keys of the witnesses that the session requires. */
            required?: components["schemas"]["WitnessKey"][] | null;
        };
        MessageHiddenOutcome: {
            /**
             * Format: uint32
             * @description Who wrote it.
             */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "message_hidden";
        };
        /** @description A fighter that the rules play. */
        Monster: {
            /** Format: int32 */
            ap: number;
            /** Format: int32 */
            damage: number;
            /** Format: int32 */
            force: number;
            /**
             * Format: int32
             * @description Health at level 1.
             */
            hp: number;
            /** Format: uint32 */
            id: number;
            /** Format: int32 */
            initiative: number;
            /** Format: int32 */
            mp: number;
            name: string;
            /** @description Neutral, earth, fire, water, air. */
            res: number[];
            spells: number[];
        };
        /** @description A monster of the book, and the team that it fights for. */
        MonsterSeat: {
            /** Format: uint32 */
            monster: number;
            /** Format: uint32 */
            team: number;
        };
        MoveCommand: {
            /** Format: uint32 */
            fight?: number | null;
            /** Format: uint32 */
            turn?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "move";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description The game failed, and its state is as before. */
        MoveFailedOutcome: {
            cause: components["schemas"]["FailureCause"];
            /**
             * Format: uint32
             * @description Of the game file. A hidden match does not tell it.
             */
            line?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "move_failed";
        };
        /** @description Walks to a cell by the shortest path, for 1 MP a step. */
        MoveRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint32
             * @description Refuse the command unless this fight is running.
             */
            fight?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * Format: uint32
             * @description Refuse the command unless this turn is under way.
             */
            turn?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "move";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        MovedOutcome: {
            /** Format: uint32 */
            fighter: number;
            /**
             * Format: int32
             * @description The movement points left.
             */
            mp: number;
            /** @description Each cell stepped on. */
            path: components["schemas"]["ArenaCell"][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "moved";
        };
        /** @description A witness, as a pledge names it. */
        NamedWitness: {
            /**
             * Format: uint64
             * @description How many pledges named this key before. From it, a witness can tell how many it was never shown.
             */
            earlier: number;
            key: components["schemas"]["WitnessKey"];
            /** Format: uint32 */
            player: number;
            /**
             * Format: uint64
             * @description The latest of them.
             */
            previous?: number | null;
            required: boolean;
        };
        /** @description Something worth knowing that did not stop the command. It is never logged. */
        Notice: {
            /** @description A stable name, such as `trailing-text`. */
            code: string;
            /** @description The same for people. */
            message: string;
        };
        /** @description What a file says of itself. */
        OfferedGame: {
            description?: string | null;
            has_on_leave: boolean;
            has_on_timeout: boolean;
            has_screen: boolean;
            has_waiting_for: boolean;
            /** @description SHA-256 of the file's text, as the log will have it. */
            hash: components["schemas"]["Digest"];
            /** @description The file has a `view`, so its matches are hidden until they end. */
            hidden: boolean;
            moves: string[];
            name: string;
            /** @description The form that the host fills in, as the file gives it. */
            options?: unknown;
            players: components["schemas"]["PlayerCount"];
            title: string;
            /**
             * Format: uint32
             * @description The clock of a match that is opened without one.
             */
            turn_seconds?: number | null;
        };
        OpenMatchCommand: {
            game: string;
            options?: unknown;
            /** Format: uint32 */
            turn_seconds?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "open_match";
        };
        /**
         * @description The host opens the lobby of a game that `GET /v1/games` lists. `options` are public. `turn_seconds` replaces
         *     the game's own clock, and 0 means none.
         */
        OpenMatchRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            game: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            options?: unknown;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** Format: uint32 */
            turn_seconds?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "open_match";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description Event 0. */
        OpenSessionCommand: components["schemas"]["Opening"];
        /** @description What is fixed when a session opens. */
        Opening: {
            factory: components["schemas"]["FactoryOptions"];
            /** @description The host's name. */
            host: string;
            /** @description The server's verifier key. */
            key: string;
            name: string;
            origin: string;
            /** @description The host's key, if the host signs commands. */
            public_key?: components["schemas"]["PublicKey"] | null;
            /**
             * Format: uint32
             * @description The version of every game's rules and limits.
             */
            rules: number;
            visibility: components["schemas"]["Visibility"];
            /**
             * @description discriminator enum property added by openapi-typescript (enum property replaced by openapi-typescript)
             * @enum {string}
             */
            type: "open_session";
        };
        /** @enum {string} */
        Order: "oldest" | "newest";
        /** @description One thing that a command set off. */
        Outcome: components["schemas"]["SessionOutcome"] | components["schemas"]["DiceOutcome"] | components["schemas"]["FactoryOutcome"] | components["schemas"]["ArenaOutcome"] | components["schemas"]["ChatOutcome"] | components["schemas"]["MatchOutcome"];
        ParsedDice: {
            /** @description What would be rolled. */
            canonical: string;
            comments: components["schemas"]["RollComment"][];
            notices: components["schemas"]["Notice"][];
        };
        PasteBlueprintCommand: {
            facing: components["schemas"]["FactoryDirection"];
            machines: components["schemas"]["FactoryBlueprintEntry"][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "paste_blueprint";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description Builds 1 to 4,096 machines, turned to `facing` and moved by `x` and `y`. */
        PasteBlueprintRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            facing?: components["schemas"]["FactoryDirection"] | null;
            machines: components["schemas"]["FactoryBlueprintEntry"][];
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "paste_blueprint";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        PauseCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "pause";
        };
        /** @description Stops the real-time clock. Building stays allowed. */
        PauseRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "pause";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The real-time clock has stopped. */
        PausedOutcome: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "paused";
        };
        PlaceMachineCommand: {
            facing: components["schemas"]["FactoryDirection"];
            kind: components["schemas"]["FactoryMachineKind"];
            setting?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "place_machine";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description Builds a machine. Without a `facing`, a belt orients itself and anything else faces north. */
        PlaceMachineRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            facing?: components["schemas"]["FactoryDirection"] | null;
            kind: components["schemas"]["FactoryMachineKind"];
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            setting?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "place_machine";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description In a hidden match it has only `sealed`. In any other it has the rest. */
        PlayCommand: {
            args?: unknown;
            /** @description Whether the move draws, and so spends a link. */
            draws?: boolean | null;
            move?: string | null;
            sealed?: components["schemas"]["SealedMove"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "play";
        };
        /** @description Makes one of the game's moves. In a hidden match it is logged encrypted, and the reply holds its `move_key`. */
        PlayRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            args?: unknown;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            move: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "play";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        Player: {
            name: string;
            /** Format: uint32 */
            player: number;
            public_key?: components["schemas"]["PublicKey"] | null;
            removed: boolean;
        };
        PlayerCount: {
            /** Format: uint32 */
            max: number;
            /** Format: uint32 */
            min: number;
        };
        PlayerJoinedOutcome: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "player_joined";
        };
        PlayerRemovedOutcome: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "player_removed";
        };
        /** @description The server fixes commands that may draw, before their witnesses give their shares. Each then gets its own event. */
        Pledge: {
            commands: components["schemas"]["PledgedCommand"][];
            /** @description In the order of their keys. */
            witnesses: components["schemas"]["NamedWitness"][];
            /**
             * @description discriminator enum property added by openapi-typescript (enum property replaced by openapi-typescript)
             * @enum {string}
             */
            type: "pledge";
        };
        PledgeCommand: components["schemas"]["Pledge"];
        /** @description One command of a pledge, and the link that it will spend. */
        PledgedCommand: {
            /** Format: uint32 */
            actor: number;
            anchor: components["schemas"]["Link"];
            /**
             * Format: uint64
             * @description The first nonce of the link's chain.
             */
            first: number;
            /** @description The command with its idempotency key, client seed and signature, in postcard. A witness need not read it. */
            intent: components["schemas"]["Base64"];
            /** Format: uint64 */
            nonce: number;
            /** @description Keeps whoever has another command's receipt from guessing this one. */
            salt: components["schemas"]["Salt"];
        };
        /** @description Those who have a feed open with `also=presence`. */
        Present: {
            /** @description By number, each once. */
            players: components["schemas"]["PresentPlayer"][];
            /**
             * Format: uint
             * @description How many such feeds are not a member's.
             */
            spectators: number;
        };
        PresentPlayer: {
            /** @description Whether all their feeds are in pages that they are not looking at. */
            away: boolean;
            /** @description What they last said that they are looking at. */
            place?: string | null;
            /** Format: uint32 */
            player: number;
        };
        /** @description A problem with the members that RFC 9457 adds. Its `code` tells problems apart, so the type stays blank. */
        Problem: {
            /** @description A stable name for the cause, such as `tile_occupied`. */
            code: string;
            /** @description What went wrong and what to do, for people. */
            detail: string;
            /**
             * Format: uint16
             * @description The HTTP status.
             */
            status: number;
            /** @description The status in words. */
            title: string;
            /** @description Always `about:blank`. */
            type: string;
        } & {
            [key: string]: unknown;
        };
        /** @description An event's bytes, with the proof that they are under the checkpoint. */
        ProvenEvent: {
            proof: components["schemas"]["TreeHash"][];
            raw: components["schemas"]["Base64"];
        };
        PublicKey: string;
        QrLink: {
            /** @description Up to 500 bytes. */
            link: string;
        };
        QrPicture: {
            /** @description An SVG document, black on white, with its margin. */
            svg: string;
        };
        ReachableCell: {
            /**
             * Format: int32
             * @description What the walk costs.
             */
            mp: number;
            /** @description Each cell stepped on. */
            path: components["schemas"]["ArenaCell"][];
            /** Format: uint8 */
            x: number;
            /** Format: uint8 */
            y: number;
        };
        RebuildCommand: {
            machines: components["schemas"]["FactoryBlueprintEntry"][];
            remove: [
                number,
                number
            ][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rebuild";
        };
        /** @description Removes whatever stands on the tiles of `remove`, then builds `machines`, as one edit. Each has up to 4,096. */
        RebuildRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            machines: components["schemas"]["FactoryBlueprintEntry"][];
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            remove: [
                number,
                number
            ][];
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rebuild";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description One event, with proof that it is in the signed log. It verifies offline with the server's public key alone. */
        Receipt: {
            /** @description A signed note: the origin, the log's size and its root. */
            checkpoint: string;
            /** @description The signed commitment to the link, if the event drew. */
            commitment?: string | null;
            event: components["schemas"]["Event"];
            /** @description The server's verifier key, to compare with the one that you trust. */
            key?: string | null;
            /** @description The signed commitment to the actor's next chain, if the event brought one. */
            next_commitment?: string | null;
            /** @description How the request was read. Only the first reply has these, and nothing signs them. By default []. */
            notices?: components["schemas"]["Notice"][];
            /** @description The siblings on the way from the event's leaf to the checkpoint's root. */
            proof: components["schemas"]["TreeHash"][];
            /** @description Every die of a roll. It is not logged: a verifier rolls again and compares. */
            roll?: components["schemas"]["Roll"] | null;
            /** @description The event's page. */
            url: string;
            /** @description Who witnessed the draw, if it had witnesses. The event's `raw` holds all that proves it. */
            witnessed?: components["schemas"]["Witnessed"] | null;
        };
        ReceiptFormat: "json" | "tlog-proof" | "markdown" | "bbcode" | "html" | "text";
        /** @description The tiles between two opposite corners, inclusive. */
        RemoveAreaCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_area";
            /** Format: int32 */
            x1: number;
            /** Format: int32 */
            x2: number;
            /** Format: int32 */
            y1: number;
            /** Format: int32 */
            y2: number;
        };
        /** @description Removes every machine with a tile in the rectangle. */
        RemoveAreaRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_area";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x1: number;
            /** Format: int32 */
            x2: number;
            /** Format: int32 */
            y1: number;
            /** Format: int32 */
            y2: number;
        };
        RemoveMachineCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_machine";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description Removes a machine, with its items. */
        RemoveMachineRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_machine";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        RemoveMacroCommand: {
            for?: string | null;
            name: string;
            shared: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_macro";
        };
        /** @description Forgets a macro. */
        RemoveMacroRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            for?: string | null;
            name: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            shared?: boolean | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_macro";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        RemovePlayerCommand: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_player";
        };
        /**
         * @description The host takes a player's seat away. The player leaves every game. The invite and the read-only token
         *     end too, and the reply holds the new ones.
         */
        RemovePlayerRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** Format: uint32 */
            player: number;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "remove_player";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        ReplaceInviteCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "replace_invite";
        };
        /** @description The host ends the invite and the read-only token. The reply holds the new ones. */
        ReplaceInviteRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "replace_invite";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        ReplaceTokenCommand: {
            /** Format: uint32 */
            player: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "replace_token";
        };
        /** @description Ends a player's token, by default the sender's own. The reply holds the new `token`. */
        ReplaceTokenRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** Format: uint32 */
            player?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "replace_token";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description From here on, every draw holds the shares of these witnesses. */
        RequireWitnessesCommand: {
            keys: components["schemas"]["WitnessKey"][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "require_witnesses";
        };
        /**
         * @description The host names up to 4 witnesses whose shares every draw must hold, in place of any named before. They
         *     need not be present. An empty list ends the requirement.
         */
        RequireWitnessesRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            keys: components["schemas"]["WitnessKey"][];
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "require_witnesses";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description A key that the host requires. */
        RequiredWitness: {
            /** @description Its public key. */
            key: components["schemas"]["WitnessKey"];
            /**
             * Format: uint32
             * @description Whose it is, if it is present or has been in a pledge.
             */
            player?: number | null;
            /** @description Whether it is connected. */
            present: boolean;
        };
        ResistedOutcome: {
            effect: components["schemas"]["SpellEffectKind"];
            /** Format: uint32 */
            fighter: number;
            /** Format: uint32 */
            spell: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "resisted";
        };
        /** @description The log was restored from a backup, so its next links may be public. Every chain is replaced. */
        RestoredCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "restored";
        };
        ResumeCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "resume";
        };
        /** @description Restarts the real-time clock. */
        ResumeRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "resume";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The real-time clock runs again. */
        ResumedOutcome: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "resumed";
        };
        RevealCommand: {
            canonical: string;
            dice?: components["schemas"]["CustomDie"][] | null;
            expr: string;
            label?: string | null;
            /** @description The link that the sealed event spent. */
            link: components["schemas"]["Link"];
            /**
             * Format: uint64
             * @description The nonce that the sealed event spent.
             */
            nonce: number;
            rounding: components["schemas"]["Rounding"];
            seed: string;
            /** Format: uint64 */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "reveal";
        };
        /** @description Opens one of your sealed rolls, and logs its dice. */
        RevealRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            expr: string;
            label?: string | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            rounding?: components["schemas"]["Rounding"] | null;
            /** @description The secret seed: 32 hex digits. */
            seed: string;
            /**
             * Format: uint64
             * @description The sealed event.
             */
            seq: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "reveal";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description Everything about one roll. */
        Roll: {
            /** @description What was rolled. */
            canonical: string;
            /** @description The comments and labels that were typed. */
            comments?: components["schemas"]["RollComment"][];
            /** @description The definitions of the custom dice used. */
            custom_dice?: components["schemas"]["CustomDie"][];
            /** @description Set by set, rerolled and dropped ones included. */
            dice: components["schemas"]["RolledDie"][];
            /** @description Every draw, in order: `below(n) + 1`. */
            faces: number[];
            /** @description Pairs of a merged statement and the one that merged it. */
            merges?: [
                number,
                number
            ][];
            /** @description Every part of the expression but plain numbers, in the order in which they finished. */
            nodes: components["schemas"]["RollNode"][];
            /** @description What the player should hear. */
            notices?: components["schemas"]["Notice"][];
            /** @description One for each statement. */
            outputs: components["schemas"]["RollOutput"][];
            /** @description How divisions were rounded. */
            rounding: components["schemas"]["Rounding"];
            /** @description The `n` of every draw. */
            sides: number[];
            /** @description One line for people. */
            text: string;
            /** @description For each statement its output, or null if that is no integer or its dice were merged. */
            totals: (number | null)[];
        };
        RollCommand: {
            account?: string | null;
            /** @description What was rolled. */
            canonical: string;
            /** @description The custom dice used, by name. */
            dice?: components["schemas"]["CustomDie"][] | null;
            /** @description What was typed. It is only a caption. */
            expr: string;
            for?: string | null;
            label?: string | null;
            rounding: components["schemas"]["Rounding"];
            source?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "roll";
        };
        /** @description A comment or a label. It never affects the roll. */
        RollComment: {
            /**
             * Format: uint
             * @description The statement that it stands in, from 1.
             */
            statement: number;
            /** @description Plain text, never markup. */
            text: string;
        };
        RollDice: {
            /** @description The custom dice that `expr` may use, as a session's view or a roll's command gives them. */
            dice?: components["schemas"]["CustomDie"][] | null;
            /** @description The roll, such as `4d6kh3`. */
            expr: string;
            /** @description `roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`. */
            notation?: string | null;
            /** @description How divisions are rounded. The default is `floor`. */
            rounding?: components["schemas"]["Rounding"] | null;
            /** @description The replay id of an earlier roll, to get its dice again. It is random by default. */
            seed?: components["schemas"]["RollSeed"] | null;
            /** @description Turns the typing aids off. */
            strict?: boolean | null;
        };
        /** @description An event, with its dice as its receipt shows them. */
        RollEvent: {
            /**
             * Format: uint32
             * @description 0 is the server, 1 the host, and other players count on from 2.
             */
            actor: number;
            command: components["schemas"]["Command"];
            /** @description Present exactly when the command spent a link. */
            draw?: components["schemas"]["Draw"] | null;
            /** @description The request's idempotency key. */
            key?: string | null;
            outcomes: components["schemas"]["Outcome"][];
            /** @description The event's postcard bytes in base64. The other fields are a rendering of them. */
            raw: string;
            /** @description With a key: SHA-256 of the request's command as RFC 8785 JSON, without its seed or preconditions. */
            request_hash?: components["schemas"]["Digest"] | null;
            /** @description Absent if the roll is sealed, or failed. */
            roll?: components["schemas"]["Roll"] | null;
            /**
             * Format: uint64
             * @description Its place in the log, from 0.
             */
            seq: number;
            signed?: components["schemas"]["SignedRequest"] | null;
            /**
             * Format: uint64
             * @description How many real-time ticks have ever run.
             */
            tick: number;
            /**
             * Format: uint64
             * @description The server's Unix milliseconds, never falling.
             */
            time: number;
            /** @description Present exactly when the draw had witnesses. Their signatures and proofs are in `raw`. */
            witnessed?: components["schemas"]["Witnessed"] | null;
        };
        RollFailedOutcome: {
            code: components["schemas"]["RollFault"];
            faces: number[];
            /**
             * Format: uint32
             * @description In the canonical form.
             */
            position: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "roll_failed";
        };
        /**
         * @description What went wrong in the middle of a roll.
         * @enum {string}
         */
        RollFault: "division_by_zero" | "overflow" | "not_an_integer" | "no_sides" | "missing_item" | "too_few_items" | "valueless_dice" | "too_many_dice" | "too_many_sides" | "too_many_explosions" | "too_many_rerolls" | "too_many_repetitions" | "too_many_copies" | "too_much_text" | "too_many_nodes";
        /** @description One entry of a list. */
        RollItem: number | string;
        /** @description One part of the expression, each time that it ran. */
        RollNode: {
            /** @description For a branch, the cases that held, from 0. */
            cases?: number[];
            /** @description For a set, where its dice start and end in the record's. */
            dice?: number[] | null;
            /** @description For `g`, the values in each group. */
            groups?: number[][];
            /** @description For `o`, each value counted and how often it appears, most frequent and then highest first. */
            occurrences?: [
                number,
                number
            ][];
            /** @description For a text list, the entries drawn, from 0. */
            positions?: number[];
            /** @description Where it starts and ends in the canonical form, in characters. */
            span: number[];
            /**
             * Format: uint
             * @description From 1.
             */
            statement: number;
            /** @description For custom dice, each face's id and how many show it, in order of first appearance. */
            tally?: [
                string,
                number
            ][];
            /** @description What it gave. */
            value: components["schemas"]["RollOutput"];
        };
        /** @description A statement's result. In JSON it is a bare number, string or list. */
        RollOutput: number | string | components["schemas"]["RollItem"][];
        RollPage: {
            /** @description Rolls, sealed rolls and reveals, and amendments if they were asked for. */
            events: components["schemas"]["RollEvent"][];
            /**
             * Format: uint64
             * @description The `from` of the next page, or null at the end. One request searches a bounded part of the log, so
             *     even an empty page can have a next.
             */
            next?: number | null;
            /** @description The name of each player who sent one of them, by the `actor` that an event has. */
            senders: {
                [key: string]: string;
            };
            /** @description In a private session, the token that opens each of these events alone, by its `seq`. */
            tokens?: {
                [key: string]: string;
            };
        };
        /** @description Rolls dice. */
        RollRequest: {
            /** @description With `for`: what identifies that person whatever their name, such as `forum.example/17`. */
            account?: string | null;
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /** @description The roll, such as `4d6kh3`. */
            expr: string;
            /** @description The person that a bot rolls for. Their macros apply. */
            for?: string | null;
            /** @description What the roll is for. */
            label?: string | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description `roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`. */
            notation?: string | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description How divisions are rounded. The default is `floor`. */
            rounding?: components["schemas"]["Rounding"] | null;
            /** @description The http or https address of the post that asked for it. */
            source?: string | null;
            /** @description Turns the typing aids off. */
            strict?: boolean | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "roll";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        RollSealedCommand: {
            account?: string | null;
            for?: string | null;
            seal: components["schemas"]["Digest"];
            source?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "roll_sealed";
        };
        /** @description Spends a link on a roll that stays secret until it is revealed. */
        RollSealedRequest: {
            /** @description With `for`: what identifies that person whatever their name, such as `forum.example/17`. */
            account?: string | null;
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /** @description The person that a bot rolls for. */
            for?: string | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description SHA-256 of `astragal/seal/v1`, the seed, the rounding, the canonical form and the label, joined by
             *     line feeds.
             */
            seal: components["schemas"]["Digest"];
            /** @description With `for`: the http or https address of the post that asked for it. */
            source?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "roll_sealed";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        RollSeed: string;
        /** @description Everything about one roll. */
        RolledDice: {
            /** @description What was rolled. */
            canonical: string;
            /** @description The comments and labels that were typed. */
            comments?: components["schemas"]["RollComment"][];
            /** @description The definitions of the custom dice used. */
            custom_dice?: components["schemas"]["CustomDie"][];
            /** @description Set by set, rerolled and dropped ones included. */
            dice: components["schemas"]["RolledDie"][];
            /** @description Every draw, in order: `below(n) + 1`. */
            faces: number[];
            /** @description Pairs of a merged statement and the one that merged it. */
            merges?: [
                number,
                number
            ][];
            /** @description Every part of the expression but plain numbers, in the order in which they finished. */
            nodes: components["schemas"]["RollNode"][];
            /** @description What the player should hear. */
            notices: components["schemas"]["Notice"][];
            /** @description One for each statement. */
            outputs: components["schemas"]["RollOutput"][];
            /** @description How divisions were rounded. */
            rounding: components["schemas"]["Rounding"];
            /** @description The replay id, which gives the same dice again. */
            seed?: components["schemas"]["RollSeed"] | null;
            /** @description The `n` of every draw. */
            sides: number[];
            /** @description One line for people. */
            text: string;
            /** @description For each statement its output, or null if that is no integer or its dice were merged. */
            totals: (number | null)[];
        };
        /** @description One die of a `Record`. */
        RolledDie: {
            /** @description The mark of `cs` or `cf`. */
            critical?: components["schemas"]["DieCritical"] | null;
            /** @description The name of its custom die. */
            custom?: string | null;
            /**
             * Format: uint
             * @description The index in `faces` of its first draw.
             */
            draw?: number | null;
            /** @description It was not kept. */
            dropped?: boolean;
            /** @description It set off an extra roll. */
            exploded?: boolean;
            /** @description The id of its custom face. */
            face?: string | null;
            /** @description It was counted as a failure. */
            failure?: boolean;
            /** @description The label of its custom face. */
            label?: string | null;
            /** @description The name of a style that the client defines. */
            look?: string | null;
            /**
             * Format: int64
             * @description The sum of its rolls, if that is not its value.
             */
            natural?: number | null;
            /** @description Why it was rolled. */
            origin?: components["schemas"]["DieOrigin"];
            /** @description Another die took its place. */
            rerolled?: boolean;
            /** @description Its rolls, if it has several. For a die taken again, see the first with the same `draw`. */
            rolls?: number[];
            /**
             * Format: uint32
             * @description How many sides it has, unless it is a listed value or a group's member.
             */
            sides?: number | null;
            /** @description It was counted as a success. */
            success?: boolean;
            /** @description It is a copy, made by `@`, `b` or `m`. */
            taken_again?: boolean;
            /**
             * Format: int64
             * @description Its final value, unless it is a custom die with none.
             */
            value?: number | null;
        };
        RolledOutcome: {
            /** @description Each draw, from 1. */
            faces: number[];
            /** @description One for each statement. */
            outputs: components["schemas"]["RollOutput"][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rolled";
        };
        RotateMachineCommand: {
            facing?: components["schemas"]["FactoryDirection"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rotate_machine";
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description Turns a machine about its anchor, by default a quarter clockwise. */
        RotateMachineRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            facing?: components["schemas"]["FactoryDirection"] | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rotate_machine";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
            /** Format: int32 */
            x: number;
            /** Format: int32 */
            y: number;
        };
        /** @description How each division is rounded to an integer. */
        Rounding: "floor" | "ceil" | "toward_zero" | "away_from_zero" | "half_away" | "half_toward_zero" | "half_even" | "half_odd";
        Salt: string;
        /** @description The save is forgotten. */
        SaveDeletedOutcome: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "save_deleted";
        };
        SaveGameCommand: {
            name: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "save_game";
        };
        /** @description Keeps the factory under a name, replacing your own save of that name. The host may replace any. */
        SaveGameRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            name: string;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "save_game";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        SayCommand: {
            text: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "say";
        };
        /** @description Writes in the chat. The log keeps the message for good, for all who may read the session. */
        SayRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description One line of up to 500 characters. */
            text: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "say";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        SealView: {
            /** Format: uint32 */
            player: number;
            player_name?: string | null;
            seal: components["schemas"]["Digest"];
            /** Format: uint64 */
            seq: number;
        };
        /** @description A move and its arguments, encrypted under a key of their own. */
        SealedMove: {
            nonce: components["schemas"]["KeySalt"];
            /** @description The match's. */
            salt: components["schemas"]["KeySalt"];
            /** @description In base64. */
            text: string;
        };
        Secret: string;
        ServerKey: {
            /** @description The verifier key that checks every checkpoint and commitment. */
            key: string;
            name: string;
        };
        SessionCommand: components["schemas"]["OpenSessionCommand"] | components["schemas"]["JoinSessionCommand"] | components["schemas"]["CommitSeedsCommand"] | components["schemas"]["RemovePlayerCommand"] | components["schemas"]["ReplaceTokenCommand"] | components["schemas"]["ReplaceInviteCommand"] | components["schemas"]["CloseSessionCommand"] | components["schemas"]["RestoredCommand"] | components["schemas"]["RequireWitnessesCommand"] | components["schemas"]["PledgeCommand"];
        SessionId: string;
        SessionInfo: {
            closed: boolean;
            factory: components["schemas"]["FactoryOptions"];
            name: string;
            /**
             * Format: uint64
             * @description Unix milliseconds.
             */
            opened_at: number;
            origin: string;
            players: components["schemas"]["Player"][];
            /**
             * Format: uint32
             * @description The version of the rules that it is played by.
             */
            rules: number;
            session: components["schemas"]["SessionId"];
            /**
             * Format: uint64
             * @description How many events its log has.
             */
            size: number;
            visibility: components["schemas"]["Visibility"];
        };
        SessionOutcome: components["schemas"]["PlayerJoinedOutcome"] | components["schemas"]["PlayerRemovedOutcome"];
        SessionPage: {
            /** @description The `from` of the next page, or null on the last. */
            next?: components["schemas"]["SessionId"] | null;
            sessions: components["schemas"]["ListedSession"][];
        };
        /** @description A checkpoint that a client has kept. */
        ShownCheckpoint: {
            /** @description The signed note, as the server gave it. */
            checkpoint: string;
        };
        /** @description What the player signed. */
        SignedRequest: {
            /** @description The request's exact body. */
            body: string;
            /** @description Ed25519, in base64. */
            signature: string;
        };
        SilencePlayerCommand: {
            /** Format: uint32 */
            player: number;
            silenced: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "silence_player";
        };
        /** @description Only from the host: refuses a player's messages from now on. They can still play. */
        SilencePlayerRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** Format: uint32 */
            player: number;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description False lets them speak again. */
            silenced?: boolean | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "silence_player";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description A spell with all its levels. */
        Spell: {
            /**
             * Format: int32
             * @description The cooldown in turns, and the default length of the spell's statuses.
             */
            duration: number;
            /**
             * Format: int32
             * @description 0 neutral, 1 earth, 2 fire, 3 water, 4 air.
             */
            element: number;
            /** Format: uint32 */
            id: number;
            /** @description By level, from 1 to 6. */
            levels: {
                [key: string]: components["schemas"]["SpellLevel"];
            };
            name: string;
            /**
             * Format: int32
             * @description Kept for clients. It has no effect on play.
             */
            sprite: number;
            /** @description Kept for clients. It has no effect on play. */
            sprite_info: string;
            targets: components["schemas"]["SpellTargets"];
            /**
             * Format: int32
             * @description 0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area. On type 2 the roll heals.
             */
            type: number;
        };
        /** @description One level of a spell, with its level string taken apart. */
        SpellCard: {
            /**
             * Format: int32
             * @description Its cost.
             */
            ap: number;
            /** Format: int32 */
            area: number;
            /** Format: int32 */
            critical_chance: number;
            /** Format: int32 */
            critical_multiplier: number;
            /**
             * Format: int32
             * @description The cooldown that a cast starts.
             */
            duration: number;
            effects: components["schemas"]["SpellEffectCard"][];
            /**
             * Format: int32
             * @description 0 neutral, 1 earth, 2 fire, 3 water, 4 air.
             */
            element: number;
            /** Format: uint32 */
            id: number;
            /**
             * Format: uint32
             * @description The level described here.
             */
            level: number;
            /** @description The levels at which it may be cast. */
            levels: number[];
            /** Format: int32 */
            max: number;
            /** Format: int32 */
            min: number;
            name: string;
            /** Format: int32 */
            range: number;
            /** Format: int32 */
            sprite: number;
            sprite_info: string;
            targets: components["schemas"]["SpellTargets"];
            /** @description All that follows, in English. */
            text: string;
            /**
             * Format: int32
             * @description 0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area.
             */
            type: number;
        };
        /** @description One effect of a spell. */
        SpellEffectCard: {
            effect: components["schemas"]["SpellEffectKind"];
            /** @description What a buff or a debuff changes. */
            stat?: components["schemas"]["FighterStat"] | null;
            /**
             * Format: int32
             * @description How long a status lasts.
             */
            turns?: number | null;
            /** Format: int32 */
            value: number;
        };
        /**
         * @description The nine effects, in the order of their ids from 1.
         * @enum {string}
         */
        SpellEffectKind: "damage" | "poison" | "heal" | "buff" | "debuff" | "paralysis" | "invulnerability" | "teleport" | "summon";
        /** @description `PA:range:areaSize:minDamage:maxDamage:criticalChance:criticalMultiplier[:effects]` */
        SpellLevel: string;
        /** @description `normal[:critical]`, each a `;` list of the cells `0 1 2 / 3 4 5 / 6 7 8`, with 4 on the aimed cell */
        SpellTargets: string;
        /** @description Spells and monsters by rising id, and classes by name. `load_spellbook` reads this form back as `json`. */
        Spellbook: {
            classes: components["schemas"]["FighterClass"][];
            monsters: components["schemas"]["Monster"][];
            spells: components["schemas"]["Spell"][];
        };
        /** @description The book that an import adds to. */
        SpellbookBase: "builtin" | "current" | "empty";
        /**
         * @description How a spellbook is written.
         * @enum {string}
         */
        SpellbookFormat: "sql" | "csv" | "json";
        SpellbookLoadedOutcome: {
            /** @description SHA-256 of the book as RFC 8785 JSON. */
            hash: components["schemas"]["Digest"];
            /** Format: uint32 */
            spells: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "spellbook_loaded";
        };
        /** @description The book in use. The whole of it is served apart. */
        SpellbookSummary: {
            /** @description For setting up a fight, so left out while one is running. */
            classes?: components["schemas"]["FighterClass"][] | null;
            /** @description SHA-256 of the book as RFC 8785 JSON. */
            hash: components["schemas"]["Digest"];
            /** @description For setting up a fight, so left out while one is running. */
            monsters?: components["schemas"]["Monster"][] | null;
            /**
             * Format: uint
             * @description How many it has.
             */
            spells: number;
        };
        StartFightCommand: {
            /** @description The built-in book, if the log holds no book yet. */
            book?: components["schemas"]["Spellbook"] | null;
            map: string[];
            options: components["schemas"]["FightOptions"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "start_fight";
        };
        /** @description The host opens a lobby. */
        StartFightRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The classes that players may pick: all by default. */
            classes?: string[] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint32
             * @description 1 (the default) to 6. It scales health, and is the highest level at which spells are cast.
             */
            level?: number | null;
            /** @description 3 to 32 equal rows of 3 to 32 cells: `.` floor, `#` wall, `~` pit, `0` to `3` a team's start. */
            map?: string[] | null;
            /**
             * Format: uint32
             * @description 1 to 200: 50 by default.
             */
            max_rounds?: number | null;
            /** @description Up to 16. */
            monsters?: components["schemas"]["MonsterSeat"][] | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /**
             * Format: uint32
             * @description What each player may spend on stats: 0 (the default) to 100.
             */
            points?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /** @description Players on each of 2 to 4 teams, 0 to 8 a team: `[1, 1]` by default. */
            seats?: number[] | null;
            /**
             * Format: uint32
             * @description 5 to 86400, or 0 for no limit: 60 by default.
             */
            turn_seconds?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "start_fight";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The world after the log's first `size` events. */
        State: {
            arena: components["schemas"]["ArenaView"];
            chat: components["schemas"]["ChatView"];
            dice: components["schemas"]["DiceView"];
            factory: components["schemas"]["FactoryView"];
            matches: components["schemas"]["MatchRecord"];
            /** Format: uint64 */
            size: number;
            /** @description SHA-256 over the games' views. One release gives one hash: live, after a restart and in an audit. */
            state_hash: components["schemas"]["Digest"];
        };
        StatementOdds: {
            /** @description Every total that can come up, from the lowest. It is empty if the statement always gives a text. */
            distribution: components["schemas"]["TotalChance"][];
            /**
             * Format: double
             * @description The average total, over the rolls that give a number. It is 0 if none does.
             */
            mean: number;
            /** @description The mean as a fraction, such as `553/40`, unless there is a remainder or no total, or it is very long. */
            mean_exact?: string | null;
            /**
             * Format: double
             * @description The chance of the long runs of explosions that were left out. No other chance is off by more.
             */
            remainder: number;
            /** @description Every text that can come up, in written order. */
            texts: components["schemas"]["TextChance"][];
        };
        StatusAddedOutcome: {
            effect: components["schemas"]["SpellEffectKind"];
            /** Format: uint32 */
            fighter: number;
            /** Format: uint32 */
            spell: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "status_added";
        };
        StatusEndedOutcome: {
            effect: components["schemas"]["SpellEffectKind"];
            /** Format: uint32 */
            fighter: number;
            /** Format: uint32 */
            spell: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "status_ended";
        };
        /** @enum {string} */
        StepKind: "setup" | "move" | "timeout" | "leave";
        SummonedOutcome: {
            /** Format: uint32 */
            fighter: number;
            /** Format: uint32 */
            monster: number;
            /** Format: uint32 */
            owner: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "summoned";
            /** Format: uint8 */
            x: number;
            /** Format: uint8 */
            y: number;
        };
        SurrenderCommand: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "surrender";
        };
        /** @description Gives up the fight, or leaves the lobby. */
        SurrenderRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "surrender";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The change in one target's health. A loss is negative. */
        TargetForecast: {
            /** Format: uint32 */
            fighter: number;
            /**
             * Format: int32
             * @description On the highest roll.
             */
            greatest: number;
            /**
             * Format: int32
             * @description On the lowest roll.
             */
            least: number;
        };
        TeleportedOutcome: {
            /** Format: uint32 */
            fighter: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "teleported";
            /** Format: uint8 */
            x: number;
            /** Format: uint8 */
            y: number;
        };
        TextChance: {
            /**
             * Format: double
             * @description The chance of this text, from 0 to 1.
             */
            probability: number;
            /** @description `probability` as a fraction, given as it is for a total. */
            probability_exact?: string | null;
            /** @description Plain text, never markup. */
            text: string;
        };
        /** @description The game's tick and the hub's totals so far, so that a replay that drifts is caught. */
        TickedOutcome: {
            /** Format: uint64 */
            delivered: number;
            /** Format: uint64 */
            destroyed: number;
            /** Format: uint64 */
            tick: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ticked";
        };
        TotalChance: {
            /**
             * Format: double
             * @description The chance of this total or a higher one.
             */
            at_least: number;
            /** @description `at_least` as a fraction, likewise. */
            at_least_exact?: string | null;
            /**
             * Format: double
             * @description The chance of this total, from 0 to 1.
             */
            probability: number;
            /**
             * @description `probability` as a fraction. It is given for up to 1,000 totals and texts, unless there is a remainder or it
             *     is very long.
             */
            probability_exact?: string | null;
            /** Format: int64 */
            total: number;
        };
        TranslateDice: {
            /** @description The table to write for. */
            dialect: components["schemas"]["DiceDialect"];
            /** @description The custom dice that `expr` may use, as a session's view or a roll's command gives them. */
            dice?: components["schemas"]["CustomDie"][] | null;
            /** @description The roll, such as `4d6kh3`. */
            expr: string;
            /** @description `roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`. */
            notation?: string | null;
            /** @description How divisions are rounded. The default is `floor`. */
            rounding?: components["schemas"]["Rounding"] | null;
            /** @description Turns the typing aids off. */
            strict?: boolean | null;
        };
        TranslatedDice: {
            /** @description What was translated. */
            canonical: string;
            notices: components["schemas"]["Notice"][];
            /** @description The other table's commands, one a line. */
            text: string;
        };
        TreeHash: string;
        TurnBeganOutcome: {
            /** Format: uint32 */
            fighter: number;
            /** Format: uint32 */
            round: number;
            /** Format: uint32 */
            turn: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn_began";
        };
        /** @enum {string} */
        TurnEnd: "ended" | "timeout" | "paralysed" | "died";
        TurnEndedOutcome: {
            /** Format: uint32 */
            fighter: number;
            reason: components["schemas"]["TurnEnd"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn_ended";
        };
        /** @description Logged by the server when a player's time is up. */
        TurnTimeoutCommand: {
            /** Format: uint32 */
            fight: number;
            /** Format: uint32 */
            turn: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn_timeout";
        };
        UndoCommand: {
            /** Format: uint64 */
            edit: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undo";
        };
        /** @description Takes back one of your edits, by default your newest that is not an undo. Undoing an undo redoes. */
        UndoRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /** Format: uint64 */
            edit?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undo";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        UndoRestCommand: {
            /** Format: uint64 */
            edit: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undo_rest";
        };
        /** @description Like `undo`, but passes over the machines that have changed since, so it never meets a conflict. */
        UndoRestRequest: {
            /** @description Refuses the command as `stale` unless the sender's next link is from the chain with this anchor. */
            anchor?: components["schemas"]["Link"] | null;
            /** @description The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command. */
            client_seed?: string | null;
            /** @description Answers with the refusal or the resolved command. Nothing is drawn or logged. */
            dry_run?: boolean | null;
            /** Format: uint64 */
            edit: number;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless the log has exactly this many events.
             */
            expect_size?: number | null;
            /**
             * Format: uint64
             * @description Refuses the command as `stale` unless this is the sender's next nonce.
             */
            nonce?: number | null;
            /** @description Refuses the command as `stale` unless the session requires exactly these witnesses. */
            required?: components["schemas"]["WitnessKey"][] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undo_rest";
            /**
             * @description The sender's own witness. If the command draws, it and the other players' witnesses that are present take
             *     part. Never change it in a retry.
             */
            witness?: components["schemas"]["WitnessKey"] | null;
        };
        /** @description The track is now at that tier. */
        UpgradeBoughtOutcome: {
            /** Format: uint8 */
            tier: number;
            track: components["schemas"]["FactoryTrack"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "upgrade_bought";
        };
        /** @description Who may read a session. Writing always needs a member's token. */
        Visibility: "unlisted" | "public" | "private";
        /** @description The first message of presence in a feed. */
        Visit: {
            /**
             * Format: uint32
             * @description Names this feed in `POST …/presence`.
             */
            visit: number;
        };
        Whereabouts: {
            away?: boolean | null;
            /** @description 1 to 20 lower-case letters, such as a game's name. */
            place: string;
            /**
             * Format: uint32
             * @description From the feed's message `visit`.
             */
            visit: number;
        };
        /** @description A witness's key, and the player whose seat it used. */
        Witness: {
            /** @description The key. */
            key: components["schemas"]["WitnessKey"];
            /**
             * Format: uint32
             * @description The player's number. That this is the key's owner is the server's word.
             */
            player: number;
        };
        /** @description A witness's shares of a pledge's draws. */
        WitnessAnswer: {
            key: components["schemas"]["WitnessKey"];
            /**
             * Format: uint32
             * @description How often the witness has gone on past a restore that lost events which it had seen.
             */
            lost: number;
            /**
             * Format: uint64
             * @description The pledge's event.
             */
            pledge: number;
            /** @description One VRF proof for each pledged command, in order. */
            proofs: components["schemas"]["Base64"][];
            /** @description Over the pledge, its witnesses and `lost`. */
            signature: components["schemas"]["Base64"];
        };
        /** @description Where a witness's memory stands. */
        WitnessCursor: {
            /**
             * Format: uint64
             * @description The pledge that it answered, and has not seen settled.
             */
            open?: number | null;
            /**
             * Format: uint64
             * @description The size of the latest checkpoint that it holds, or 0.
             */
            size: number;
        };
        /** @description Shows that a connection holds a witness's key, and says where that witness's memory stands. */
        WitnessHello: {
            challenge: components["schemas"]["Challenge"];
            key: components["schemas"]["WitnessKey"];
            /**
             * Format: uint64
             * @description The pledge that it answered, and has not seen settled.
             */
            open?: number | null;
            /** @description Over the server's key, the origin, the player and the challenge. */
            signature: components["schemas"]["Base64"];
            /**
             * Format: uint64
             * @description The size of the latest checkpoint that it holds, or 0.
             */
            size: number;
        };
        WitnessKey: string;
        /** @description All that a witness must check before it answers. */
        WitnessNews: {
            checkpoint: string;
            /** @description Shows that the checkpoint extends the one of size `from.size`. */
            consistency: components["schemas"]["TreeHash"][];
            /** @description The memory that it was made for. */
            from: components["schemas"]["WitnessCursor"];
            /** @description The open pledge, if it names the witness. */
            pledge?: components["schemas"]["ProvenEvent"] | null;
            /** @description The log's latest restore. */
            restore?: components["schemas"]["ProvenEvent"] | null;
            /** @description The first command's event of the pledge `from.open`, and of the latest pledge that names the witness. */
            settled: components["schemas"]["ProvenEvent"][];
        };
        /** @description Who witnessed a draw. */
        Witnessed: {
            /** @description Those whose shares are in the draw. The roller's own witness may be one. */
            by: components["schemas"]["Witness"][];
            /** @description The hash of the draw's link and those shares. It stands in for the link in the roll seed, and in a seal. */
            link: components["schemas"]["Link"];
            /** @description Those that did not answer, by the server's word. If there are any, the server may have picked the result. */
            missed: components["schemas"]["Witness"][];
            /**
             * Format: uint64
             * @description The event that fixed the command before any share was known.
             */
            pledge: number;
        };
        /** @description A session's witnesses, each list in the order of its keys. Presence is the server's word. */
        Witnesses: {
            /** @description Those who are connected and may be asked, required or not. */
            present: components["schemas"]["Witness"][];
            /** @description Those without whom nothing is drawn. */
            required: components["schemas"]["RequiredWitness"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type AdvanceCommand = components['schemas']['AdvanceCommand'];
export type AdvanceRequest = components['schemas']['AdvanceRequest'];
export type AmendCommand = components['schemas']['AmendCommand'];
export type AmendRequest = components['schemas']['AmendRequest'];
export type AmendedOutcome = components['schemas']['AmendedOutcome'];
export type ArenaCell = components['schemas']['ArenaCell'];
export type ArenaCommand = components['schemas']['ArenaCommand'];
export type ArenaOutcome = components['schemas']['ArenaOutcome'];
export type ArenaPhase = components['schemas']['ArenaPhase'];
export type ArenaStanding = components['schemas']['ArenaStanding'];
export type ArenaView = components['schemas']['ArenaView'];
export type Base64 = components['schemas']['Base64'];
export type BeginFightCommand = components['schemas']['BeginFightCommand'];
export type BeginFightRequest = components['schemas']['BeginFightRequest'];
export type BeginMatchCommand = components['schemas']['BeginMatchCommand'];
export type BeginMatchRequest = components['schemas']['BeginMatchRequest'];
export type BuyUpgradeCommand = components['schemas']['BuyUpgradeCommand'];
export type BuyUpgradeRequest = components['schemas']['BuyUpgradeRequest'];
export type CampaignCompletedOutcome = components['schemas']['CampaignCompletedOutcome'];
export type CancelFightCommand = components['schemas']['CancelFightCommand'];
export type CancelFightRequest = components['schemas']['CancelFightRequest'];
export type CancelMatchCommand = components['schemas']['CancelMatchCommand'];
export type CancelMatchRequest = components['schemas']['CancelMatchRequest'];
export type CastForecast = components['schemas']['CastForecast'];
export type CastOutcome = components['schemas']['CastOutcome'];
export type CastSpellCommand = components['schemas']['CastSpellCommand'];
export type CastSpellRequest = components['schemas']['CastSpellRequest'];
export type Challenge = components['schemas']['Challenge'];
export type Challenged = components['schemas']['Challenged'];
export type ChapterCompletedOutcome = components['schemas']['ChapterCompletedOutcome'];
export type ChatCommand = components['schemas']['ChatCommand'];
export type ChatMessage = components['schemas']['ChatMessage'];
export type ChatOutcome = components['schemas']['ChatOutcome'];
export type ChatView = components['schemas']['ChatView'];
export type CheckpointFound = components['schemas']['CheckpointFound'];
export type ClearItemsCommand = components['schemas']['ClearItemsCommand'];
export type ClearItemsRequest = components['schemas']['ClearItemsRequest'];
export type ClockCommand = components['schemas']['ClockCommand'];
export type CloseSessionCommand = components['schemas']['CloseSessionCommand'];
export type CloseSessionRequest = components['schemas']['CloseSessionRequest'];
export type Command = components['schemas']['Command'];
export type CommandBody = components['schemas']['CommandBody'];
export type CommandReceipt = components['schemas']['CommandReceipt'];
export type CommandReply = components['schemas']['CommandReply'];
export type CommitSeedsCommand = components['schemas']['CommitSeedsCommand'];
export type ConfigureMachineCommand = components['schemas']['ConfigureMachineCommand'];
export type ConfigureMachineRequest = components['schemas']['ConfigureMachineRequest'];
export type Consistency = components['schemas']['Consistency'];
export type CreateSession = components['schemas']['CreateSession'];
export type Created = components['schemas']['Created'];
export type Cursor = components['schemas']['Cursor'];
export type CursorMove = components['schemas']['CursorMove'];
export type CustomDie = components['schemas']['CustomDie'];
export type DamagedOutcome = components['schemas']['DamagedOutcome'];
export type DeathCause = components['schemas']['DeathCause'];
export type DefineDieCommand = components['schemas']['DefineDieCommand'];
export type DefineDieRequest = components['schemas']['DefineDieRequest'];
export type DefineMacroCommand = components['schemas']['DefineMacroCommand'];
export type DefineMacroRequest = components['schemas']['DefineMacroRequest'];
export type DeleteSaveCommand = components['schemas']['DeleteSaveCommand'];
export type DeleteSaveRequest = components['schemas']['DeleteSaveRequest'];
export type Deposits = components['schemas']['Deposits'];
export type DiceCommand = components['schemas']['DiceCommand'];
export type DiceDialect = components['schemas']['DiceDialect'];
export type DiceExpression = components['schemas']['DiceExpression'];
export type DiceOdds = components['schemas']['DiceOdds'];
export type DiceOutcome = components['schemas']['DiceOutcome'];
export type DiceView = components['schemas']['DiceView'];
export type DieCritical = components['schemas']['DieCritical'];
export type DieFace = components['schemas']['DieFace'];
export type DieOrigin = components['schemas']['DieOrigin'];
export type DiedOutcome = components['schemas']['DiedOutcome'];
export type Digest = components['schemas']['Digest'];
export type Draw = components['schemas']['Draw'];
export type DropFromMatchCommand = components['schemas']['DropFromMatchCommand'];
export type DryRun = components['schemas']['DryRun'];
export type EditSpellbookCommand = components['schemas']['EditSpellbookCommand'];
export type EditedOutcome = components['schemas']['EditedOutcome'];
export type EndTurnCommand = components['schemas']['EndTurnCommand'];
export type EndTurnRequest = components['schemas']['EndTurnRequest'];
export type Event = components['schemas']['Event'];
export type EventPage = components['schemas']['EventPage'];
export type FaceShape = components['schemas']['FaceShape'];
export type FactoryBlueprintEntry = components['schemas']['FactoryBlueprintEntry'];
export type FactoryClock = components['schemas']['FactoryClock'];
export type FactoryCommand = components['schemas']['FactoryCommand'];
export type FactoryDeposit = components['schemas']['FactoryDeposit'];
export type FactoryDirection = components['schemas']['FactoryDirection'];
export type FactoryFixture = components['schemas']['FactoryFixture'];
export type FactoryFrame = components['schemas']['FactoryFrame'];
export type FactoryGoal = components['schemas']['FactoryGoal'];
export type FactoryGroup = components['schemas']['FactoryGroup'];
export type FactoryHeld = components['schemas']['FactoryHeld'];
export type FactoryInput = components['schemas']['FactoryInput'];
export type FactoryItem = components['schemas']['FactoryItem'];
export type FactoryJob = components['schemas']['FactoryJob'];
export type FactoryMachine = components['schemas']['FactoryMachine'];
export type FactoryMachineKind = components['schemas']['FactoryMachineKind'];
export type FactoryMap = components['schemas']['FactoryMap'];
export type FactoryMode = components['schemas']['FactoryMode'];
export type FactoryOptions = components['schemas']['FactoryOptions'];
export type FactoryOutcome = components['schemas']['FactoryOutcome'];
export type FactoryOutput = components['schemas']['FactoryOutput'];
export type FactoryOverview = components['schemas']['FactoryOverview'];
export type FactoryPalette = components['schemas']['FactoryPalette'];
export type FactoryPrice = components['schemas']['FactoryPrice'];
export type FactoryProblem = components['schemas']['FactoryProblem'];
export type FactorySave = components['schemas']['FactorySave'];
export type FactoryStatus = components['schemas']['FactoryStatus'];
export type FactoryTrack = components['schemas']['FactoryTrack'];
export type FactoryUndoKeys = components['schemas']['FactoryUndoKeys'];
export type FactoryUpgrade = components['schemas']['FactoryUpgrade'];
export type FactoryView = components['schemas']['FactoryView'];
export type FailureCause = components['schemas']['FailureCause'];
export type FightBeganOutcome = components['schemas']['FightBeganOutcome'];
export type FightEnd = components['schemas']['FightEnd'];
export type FightEndedOutcome = components['schemas']['FightEndedOutcome'];
export type FightEntrant = components['schemas']['FightEntrant'];
export type FightOpenedOutcome = components['schemas']['FightOpenedOutcome'];
export type FightOptions = components['schemas']['FightOptions'];
export type FightView = components['schemas']['FightView'];
export type FighterClass = components['schemas']['FighterClass'];
export type FighterPoints = components['schemas']['FighterPoints'];
export type FighterSpell = components['schemas']['FighterSpell'];
export type FighterStat = components['schemas']['FighterStat'];
export type FighterStats = components['schemas']['FighterStats'];
export type FighterStatus = components['schemas']['FighterStatus'];
export type FighterView = components['schemas']['FighterView'];
export type GameDescription = components['schemas']['GameDescription'];
export type GameList = components['schemas']['GameList'];
export type GameLoadedOutcome = components['schemas']['GameLoadedOutcome'];
export type GameLoggedOutcome = components['schemas']['GameLoggedOutcome'];
export type GameSavedOutcome = components['schemas']['GameSavedOutcome'];
export type HealedOutcome = components['schemas']['HealedOutcome'];
export type HideMessageCommand = components['schemas']['HideMessageCommand'];
export type HideMessageRequest = components['schemas']['HideMessageRequest'];
export type HitCause = components['schemas']['HitCause'];
export type ItemsClearedOutcome = components['schemas']['ItemsClearedOutcome'];
export type Join = components['schemas']['Join'];
export type JoinFightCommand = components['schemas']['JoinFightCommand'];
export type JoinFightRequest = components['schemas']['JoinFightRequest'];
export type JoinMatchCommand = components['schemas']['JoinMatchCommand'];
export type JoinMatchRequest = components['schemas']['JoinMatchRequest'];
export type JoinSessionCommand = components['schemas']['JoinSessionCommand'];
export type Joined = components['schemas']['Joined'];
export type JoinedOutcome = components['schemas']['JoinedOutcome'];
export type KeySalt = components['schemas']['KeySalt'];
export type LayBeltCommand = components['schemas']['LayBeltCommand'];
export type LayBeltRequest = components['schemas']['LayBeltRequest'];
export type LeaveMatchCommand = components['schemas']['LeaveMatchCommand'];
export type LeaveMatchRequest = components['schemas']['LeaveMatchRequest'];
export type LeftOutcome = components['schemas']['LeftOutcome'];
export type Link = components['schemas']['Link'];
export type ListedSession = components['schemas']['ListedSession'];
export type LiveArenaPreview = components['schemas']['LiveArenaPreview'];
export type LiveArenaView = components['schemas']['LiveArenaView'];
export type LiveChatPage = components['schemas']['LiveChatPage'];
export type LiveDiceView = components['schemas']['LiveDiceView'];
export type LiveFactoryView = components['schemas']['LiveFactoryView'];
export type LiveMatchView = components['schemas']['LiveMatchView'];
export type LoadEarlierCommand = components['schemas']['LoadEarlierCommand'];
export type LoadEarlierRequest = components['schemas']['LoadEarlierRequest'];
export type LoadGameCommand = components['schemas']['LoadGameCommand'];
export type LoadGameRequest = components['schemas']['LoadGameRequest'];
export type LoadSpellbookCommand = components['schemas']['LoadSpellbookCommand'];
export type LoadSpellbookRequest = components['schemas']['LoadSpellbookRequest'];
export type MacroView = components['schemas']['MacroView'];
export type Markup = components['schemas']['Markup'];
export type MatchCommand = components['schemas']['MatchCommand'];
export type MatchDeal = components['schemas']['MatchDeal'];
export type MatchEndedOutcome = components['schemas']['MatchEndedOutcome'];
export type MatchEnding = components['schemas']['MatchEnding'];
export type MatchJoinedOutcome = components['schemas']['MatchJoinedOutcome'];
export type MatchLeftOutcome = components['schemas']['MatchLeftOutcome'];
export type MatchLine = components['schemas']['MatchLine'];
export type MatchMovedOutcome = components['schemas']['MatchMovedOutcome'];
export type MatchOpenedOutcome = components['schemas']['MatchOpenedOutcome'];
export type MatchOutcome = components['schemas']['MatchOutcome'];
export type MatchPhase = components['schemas']['MatchPhase'];
export type MatchPlayer = components['schemas']['MatchPlayer'];
export type MatchRecord = components['schemas']['MatchRecord'];
export type MatchSeal = components['schemas']['MatchSeal'];
export type MatchSight = components['schemas']['MatchSight'];
export type MatchStep = components['schemas']['MatchStep'];
export type MatchTimeoutCommand = components['schemas']['MatchTimeoutCommand'];
export type Me = components['schemas']['Me'];
export type MessageHiddenOutcome = components['schemas']['MessageHiddenOutcome'];
export type Monster = components['schemas']['Monster'];
export type MonsterSeat = components['schemas']['MonsterSeat'];
export type MoveCommand = components['schemas']['MoveCommand'];
export type MoveFailedOutcome = components['schemas']['MoveFailedOutcome'];
export type MoveRequest = components['schemas']['MoveRequest'];
export type MovedOutcome = components['schemas']['MovedOutcome'];
export type NamedWitness = components['schemas']['NamedWitness'];
export type Notice = components['schemas']['Notice'];
export type OfferedGame = components['schemas']['OfferedGame'];
export type OpenMatchCommand = components['schemas']['OpenMatchCommand'];
export type OpenMatchRequest = components['schemas']['OpenMatchRequest'];
export type OpenSessionCommand = components['schemas']['OpenSessionCommand'];
export type Opening = components['schemas']['Opening'];
export type Order = components['schemas']['Order'];
export type Outcome = components['schemas']['Outcome'];
export type ParsedDice = components['schemas']['ParsedDice'];
export type PasteBlueprintCommand = components['schemas']['PasteBlueprintCommand'];
export type PasteBlueprintRequest = components['schemas']['PasteBlueprintRequest'];
export type PauseCommand = components['schemas']['PauseCommand'];
export type PauseRequest = components['schemas']['PauseRequest'];
export type PausedOutcome = components['schemas']['PausedOutcome'];
export type PlaceMachineCommand = components['schemas']['PlaceMachineCommand'];
export type PlaceMachineRequest = components['schemas']['PlaceMachineRequest'];
export type PlayCommand = components['schemas']['PlayCommand'];
export type PlayRequest = components['schemas']['PlayRequest'];
export type Player = components['schemas']['Player'];
export type PlayerCount = components['schemas']['PlayerCount'];
export type PlayerJoinedOutcome = components['schemas']['PlayerJoinedOutcome'];
export type PlayerRemovedOutcome = components['schemas']['PlayerRemovedOutcome'];
export type Pledge = components['schemas']['Pledge'];
export type PledgeCommand = components['schemas']['PledgeCommand'];
export type PledgedCommand = components['schemas']['PledgedCommand'];
export type Present = components['schemas']['Present'];
export type PresentPlayer = components['schemas']['PresentPlayer'];
export type Problem = components['schemas']['Problem'];
export type ProvenEvent = components['schemas']['ProvenEvent'];
export type PublicKey = components['schemas']['PublicKey'];
export type QrLink = components['schemas']['QrLink'];
export type QrPicture = components['schemas']['QrPicture'];
export type ReachableCell = components['schemas']['ReachableCell'];
export type RebuildCommand = components['schemas']['RebuildCommand'];
export type RebuildRequest = components['schemas']['RebuildRequest'];
export type Receipt = components['schemas']['Receipt'];
export type ReceiptFormat = components['schemas']['ReceiptFormat'];
export type RemoveAreaCommand = components['schemas']['RemoveAreaCommand'];
export type RemoveAreaRequest = components['schemas']['RemoveAreaRequest'];
export type RemoveMachineCommand = components['schemas']['RemoveMachineCommand'];
export type RemoveMachineRequest = components['schemas']['RemoveMachineRequest'];
export type RemoveMacroCommand = components['schemas']['RemoveMacroCommand'];
export type RemoveMacroRequest = components['schemas']['RemoveMacroRequest'];
export type RemovePlayerCommand = components['schemas']['RemovePlayerCommand'];
export type RemovePlayerRequest = components['schemas']['RemovePlayerRequest'];
export type ReplaceInviteCommand = components['schemas']['ReplaceInviteCommand'];
export type ReplaceInviteRequest = components['schemas']['ReplaceInviteRequest'];
export type ReplaceTokenCommand = components['schemas']['ReplaceTokenCommand'];
export type ReplaceTokenRequest = components['schemas']['ReplaceTokenRequest'];
export type RequireWitnessesCommand = components['schemas']['RequireWitnessesCommand'];
export type RequireWitnessesRequest = components['schemas']['RequireWitnessesRequest'];
export type RequiredWitness = components['schemas']['RequiredWitness'];
export type ResistedOutcome = components['schemas']['ResistedOutcome'];
export type RestoredCommand = components['schemas']['RestoredCommand'];
export type ResumeCommand = components['schemas']['ResumeCommand'];
export type ResumeRequest = components['schemas']['ResumeRequest'];
export type ResumedOutcome = components['schemas']['ResumedOutcome'];
export type RevealCommand = components['schemas']['RevealCommand'];
export type RevealRequest = components['schemas']['RevealRequest'];
export type Roll = components['schemas']['Roll'];
export type RollCommand = components['schemas']['RollCommand'];
export type RollComment = components['schemas']['RollComment'];
export type RollDice = components['schemas']['RollDice'];
export type RollEvent = components['schemas']['RollEvent'];
export type RollFailedOutcome = components['schemas']['RollFailedOutcome'];
export type RollFault = components['schemas']['RollFault'];
export type RollItem = components['schemas']['RollItem'];
export type RollNode = components['schemas']['RollNode'];
export type RollOutput = components['schemas']['RollOutput'];
export type RollPage = components['schemas']['RollPage'];
export type RollRequest = components['schemas']['RollRequest'];
export type RollSealedCommand = components['schemas']['RollSealedCommand'];
export type RollSealedRequest = components['schemas']['RollSealedRequest'];
export type RollSeed = components['schemas']['RollSeed'];
export type RolledDice = components['schemas']['RolledDice'];
export type RolledDie = components['schemas']['RolledDie'];
export type RolledOutcome = components['schemas']['RolledOutcome'];
export type RotateMachineCommand = components['schemas']['RotateMachineCommand'];
export type RotateMachineRequest = components['schemas']['RotateMachineRequest'];
export type Rounding = components['schemas']['Rounding'];
export type Salt = components['schemas']['Salt'];
export type SaveDeletedOutcome = components['schemas']['SaveDeletedOutcome'];
export type SaveGameCommand = components['schemas']['SaveGameCommand'];
export type SaveGameRequest = components['schemas']['SaveGameRequest'];
export type SayCommand = components['schemas']['SayCommand'];
export type SayRequest = components['schemas']['SayRequest'];
export type SealView = components['schemas']['SealView'];
export type SealedMove = components['schemas']['SealedMove'];
export type Secret = components['schemas']['Secret'];
export type ServerKey = components['schemas']['ServerKey'];
export type SessionCommand = components['schemas']['SessionCommand'];
export type SessionId = components['schemas']['SessionId'];
export type SessionInfo = components['schemas']['SessionInfo'];
export type SessionOutcome = components['schemas']['SessionOutcome'];
export type SessionPage = components['schemas']['SessionPage'];
export type ShownCheckpoint = components['schemas']['ShownCheckpoint'];
export type SignedRequest = components['schemas']['SignedRequest'];
export type SilencePlayerCommand = components['schemas']['SilencePlayerCommand'];
export type SilencePlayerRequest = components['schemas']['SilencePlayerRequest'];
export type Spell = components['schemas']['Spell'];
export type SpellCard = components['schemas']['SpellCard'];
export type SpellEffectCard = components['schemas']['SpellEffectCard'];
export type SpellEffectKind = components['schemas']['SpellEffectKind'];
export type SpellLevel = components['schemas']['SpellLevel'];
export type SpellTargets = components['schemas']['SpellTargets'];
export type Spellbook = components['schemas']['Spellbook'];
export type SpellbookBase = components['schemas']['SpellbookBase'];
export type SpellbookFormat = components['schemas']['SpellbookFormat'];
export type SpellbookLoadedOutcome = components['schemas']['SpellbookLoadedOutcome'];
export type SpellbookSummary = components['schemas']['SpellbookSummary'];
export type StartFightCommand = components['schemas']['StartFightCommand'];
export type StartFightRequest = components['schemas']['StartFightRequest'];
export type State = components['schemas']['State'];
export type StatementOdds = components['schemas']['StatementOdds'];
export type StatusAddedOutcome = components['schemas']['StatusAddedOutcome'];
export type StatusEndedOutcome = components['schemas']['StatusEndedOutcome'];
export type StepKind = components['schemas']['StepKind'];
export type SummonedOutcome = components['schemas']['SummonedOutcome'];
export type SurrenderCommand = components['schemas']['SurrenderCommand'];
export type SurrenderRequest = components['schemas']['SurrenderRequest'];
export type TargetForecast = components['schemas']['TargetForecast'];
export type TeleportedOutcome = components['schemas']['TeleportedOutcome'];
export type TextChance = components['schemas']['TextChance'];
export type TickedOutcome = components['schemas']['TickedOutcome'];
export type TotalChance = components['schemas']['TotalChance'];
export type TranslateDice = components['schemas']['TranslateDice'];
export type TranslatedDice = components['schemas']['TranslatedDice'];
export type TreeHash = components['schemas']['TreeHash'];
export type TurnBeganOutcome = components['schemas']['TurnBeganOutcome'];
export type TurnEnd = components['schemas']['TurnEnd'];
export type TurnEndedOutcome = components['schemas']['TurnEndedOutcome'];
export type TurnTimeoutCommand = components['schemas']['TurnTimeoutCommand'];
export type UndoCommand = components['schemas']['UndoCommand'];
export type UndoRequest = components['schemas']['UndoRequest'];
export type UndoRestCommand = components['schemas']['UndoRestCommand'];
export type UndoRestRequest = components['schemas']['UndoRestRequest'];
export type UpgradeBoughtOutcome = components['schemas']['UpgradeBoughtOutcome'];
export type Visibility = components['schemas']['Visibility'];
export type Visit = components['schemas']['Visit'];
export type Whereabouts = components['schemas']['Whereabouts'];
export type Witness = components['schemas']['Witness'];
export type WitnessAnswer = components['schemas']['WitnessAnswer'];
export type WitnessCursor = components['schemas']['WitnessCursor'];
export type WitnessHello = components['schemas']['WitnessHello'];
export type WitnessKey = components['schemas']['WitnessKey'];
export type WitnessNews = components['schemas']['WitnessNews'];
export type Witnessed = components['schemas']['Witnessed'];
export type Witnesses = components['schemas']['Witnesses'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
