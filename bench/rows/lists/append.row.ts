import { concurrently, type Row, scaled } from "../../harness/index.js";
import { coppiceThread } from "../../stores/threads/coppice.js";
import { mongoThread } from "../../stores/threads/mongodb.js";
import { Posts, type Thread } from "../../stores/threads/posts.js";
import { redisThread } from "../../stores/threads/redis.js";
import { sqliteThread } from "../../stores/threads/sqlite.js";

const WRITERS = 64;

export default [1000, 40_000, 1_000_000].map((count): Row => {
  const posts = new Posts(scaled(count));
  // Coppice chooses each position itself. SQLite and MongoDB are spared that.
  const appends = ({ append }: Thread) =>
    concurrently(WRITERS, (serial) => append(posts.count + serial), true);
  return {
    variant: String(count),
    title: `Durable appends from 64 writers, to a thread of ${count.toLocaleString("en")}`,
    unit: "posts/s",
    targets: [{ ratio: 2 }],
    contenders: {
      coppice: async () => appends(await coppiceThread(posts, { writes: true })),
      sqlite: async () => appends(await sqliteThread(posts, { writes: true })),
      redis: async () => appends(await redisThread(posts, "list")),
      mongodb: async () => appends(await mongoThread(posts)),
    },
  };
});
