import { z } from 'zod'

// zod tries `new Function` as it builds a schema, which the content security policy reports. Import this first.
z.config({ jitless: true })
