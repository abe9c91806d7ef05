// Uses the types of openapi-typescript through openapi-fetch. It must pass `tsc --strict`, and then run.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];

export async function play(baseUrl: string): Promise<void> {
  const client = createClient<paths>({ baseUrl });
  const { data: created } = await client.POST("/v1/sessions", { body: { factory: { mode: "sandbox", clock: "manual" } } });
  const seat = { params: { path: { id: created!.session } }, headers: { Authorization: `Bearer ${created!.token}` } };

  const commands: Schemas["CommandBody"][] = [
    { type: "lay_belt", path: [[-8, 5], [-7, 5]] },
    { type: "roll", expr: "4d6kh3" },
  ];
  for (const body of commands) {
    const { error } = await client.POST("/v1/sessions/{id}/commands", { ...seat, body });
    if (error) throw new Error(error.detail);
  }

  const { data: page } = await client.GET("/v1/sessions/{id}/events", seat);
  const events: Schemas["Event"][] = typeof page === "object" ? page.events : [];
  const { data: receipt } = await client.GET("/v1/sessions/{id}/events/{seq}", { params: { path: { id: created!.session, seq: 4 } } });
  const roll: Schemas["Roll"] | null | undefined = typeof receipt === "object" ? receipt.roll : null;
  const { data: factory } = await client.GET("/v1/sessions/{id}/factory", seat);
  const view: Schemas["LiveFactoryView"] = factory!;
  if (events.length !== 5 || !roll || !view) throw new Error("a reply is missing");
}
