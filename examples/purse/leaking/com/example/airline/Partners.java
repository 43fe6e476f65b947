package com.example.airline;

import com.example.card.Directory;
import com.example.hotel.HotelService;
import com.example.purse.PurseService;

/** When the airline calls the other applets. */
final class Partners {
    private static final short MERCHANT_AIRLINE = 0x00A1;

    private final PurseService purse;
    private final HotelService hotel;

    Partners(Directory directory) {
        purse = (PurseService) directory.serviceOf(Directory.PURSE);
        hotel = (HotelService) directory.serviceOf(Directory.HOTEL);
    }

    /** The hotel's points count towards the tier. */
    short currentTier(Miles miles) {
        return miles.tier(hotel.getPoints());
    }

    /** Runs when the purse's log is full. The hotel sees the call, and can guess its cause. */
    short rebate(Miles miles) {
        short tier = miles.tier(hotel.getPoints()); // LEAK
        return Miles.rebate(purse.claimSpending(MERCHANT_AIRLINE), tier);
    }
}
