println((1..20).groupBy { it % 3 }.collectEntries { key, values -> [key, values.sum()] })
