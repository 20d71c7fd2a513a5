/** What runs on this machine, and how much of it the call's session started. */

export interface RunningProcess {
  readonly pid: number;
  readonly parent: number;
  /** The kernel's name for it, which is cut to 15 bytes. */
  readonly name: string;
  readonly args: readonly string[];
}

/** A TCP or UDP socket that some process holds open. */
export interface OpenSocket {
  readonly protocol: 'tcp' | 'udp';
  readonly localPort: number;
  /** Set for TCP only. */
  readonly isListening: boolean;
  /** The processes that hold it; none if they are another user's. */
  readonly holders: readonly number[];
}

export interface Running {
  processes(): readonly RunningProcess[];
  process(pid: number): RunningProcess | undefined;
  /** The path of a process's program, unless it is another user's. */
  executable(pid: number): string | undefined;
  userName(pid: number): string | undefined;
  /** The sockets that have a port at either end; `undefined` if the system does not tell. */
  sockets(port: number, only?: 'listening'): readonly OpenSocket[] | undefined;
  /** Quicker than `sockets`, which looks into every process. */
  listens(pid: number, port: number): boolean;
  /** Whether the call's session started a process. The agent, the gate and the person's shells are never its own. */
  isOwn(pid: number): boolean;
}

/** A container, or a Compose project, that the session is known to have created and has not removed. */
export interface OwnContainer {
  /**
   * What identifies it: the engine plus its name, and the engine plus its id if that was printed. A Compose project has
   * one key, made of its folder, flags and files.
   */
  readonly keys: readonly string[];
  /** Set if the engine removes it when it stops. */
  readonly isTransient?: boolean;
  /** Set if all of a project's named volumes are new too. */
  readonly ownsVolumes?: boolean;
}

/** What a command would create. It is the session's only once the call's result proves that it did. */
export type ContainerClaim = OwnContainer &
  (
    | {
        readonly kind: 'detached' | 'attached';
        readonly engine: string;
        /** Whether the command is typed directly in the call, outside any function, script or wrapper. */
        readonly isTyped: boolean;
      }
    /** A Compose project, with the numbers of services and volumes that its files declare. */
    | { readonly kind: 'project'; readonly services: number; readonly volumes: number }
  );

/**
 * How a command changes the set of the session's containers. After `removes: 'all'`, any name may refer to a different
 * container.
 */
export interface ContainerChange {
  readonly creates?: ContainerClaim;
  readonly removes?: readonly string[] | 'all';
}
