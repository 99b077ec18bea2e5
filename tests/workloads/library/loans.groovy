println([Ada: 4, Ben: 0].collectEntries { reader, daysLate -> [reader, 20 * daysLate] })
