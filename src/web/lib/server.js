// Where others reach the server. `astragal play` replaces this file, since its pages have an address of their own.

export const SERVER = location.origin;
